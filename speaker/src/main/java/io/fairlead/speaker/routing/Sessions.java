package io.fairlead.speaker.routing;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.bgp.BgpEngine;
import io.fairlead.bgp.PeerReport;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.routes.Peers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Runs the sessions that the node has been told to have. A speaker with no peer never makes one, and so loads nothing of BGP. */
final class Sessions implements AutoCloseable {
    /** For a router to be heard on an unnumbered link, and for BFD to come up. */
    private static final Duration PATIENCE = Duration.ofSeconds(12);

    private record Heard(PeerReport report, long sinceNanos) {}

    private final String node;
    private final Passwords passwords;
    private final UnnumberedLinks unnumbered;
    private final Map<String, Heard> heard = new ConcurrentHashMap<>();
    private final BgpEngine engine = new BgpEngine(this::reported);
    private final Map<NodePeer, Long> orderedAtNanos = new HashMap<>();
    private Map<String, BgpEngine.Wanted> running = Map.of();

    /** {@code changed} asks for {@link #apply} to be called again. */
    Sessions(
            KubernetesClient client,
            String namespace,
            String node,
            Map<String, String> savedPasswords,
            Runnable changed) {
        this.node = node;
        passwords = new Passwords(client, namespace, changed);
        passwords.known.putAll(savedPasswords);
        unnumbered = new UnnumberedLinks(changed);
    }

    private void reported(String peer, PeerReport report) {
        heard.compute(
                peer,
                (_, last) -> new Heard(
                        report,
                        last != null
                                        && last.report.bfd() == report.bfd()
                                        && last.report.session().established()
                                                == report.session().established()
                                ? last.sinceNanos
                                : System.nanoTime()));
    }

    synchronized void apply(List<NodePeer> peers, Function<String, Routes> routesTo) {
        follow(peers);
        Map<String, BgpEngine.Wanted> wanted = new HashMap<>();
        for (NodePeer peer : peers) {
            String password = passwords.known.get(peer.name());
            if (password != null || !peer.signed()) {
                routerOf(peer)
                        .ifPresent(router -> wanted.put(
                                peer.name(),
                                new BgpEngine.Wanted(
                                        Peers.settings(peer, router, password), routesTo.apply(peer.name()))));
            }
        }
        heard.keySet().retainAll(wanted.keySet());
        running = wanted;
        engine.apply(wanted);
    }

    /** Whoever else sends a router advertisement cannot end a session that is up. */
    private Optional<Ip> routerOf(NodePeer peer) {
        String link = peer.interfaceName();
        if (link == null) {
            return Ip.tryParse(peer.address());
        }
        return dialled(peer)
                .filter(_ -> isEstablished(peer.name()))
                .or(() -> unnumbered.routerOn(link))
                .or(() -> dialled(peer));
    }

    private Optional<Ip> dialled(NodePeer peer) {
        return Optional.ofNullable(running.get(peer.name()))
                .map(wanted -> wanted.settings().dial())
                .filter(dial -> Objects.equals(dial.interfaceName(), peer.interfaceName()))
                .map(PeerSettings.Dial::address);
    }

    private void follow(List<NodePeer> peers) {
        orderedAtNanos.keySet().retainAll(peers);
        peers.forEach(peer -> orderedAtNanos.putIfAbsent(peer, System.nanoTime()));
        passwords.follow(peers);
        unnumbered.follow(peers.stream()
                .filter(peer -> peer.interfaceName() != null)
                .collect(toMap(
                        peer -> String.valueOf(peer.interfaceName()),
                        peer -> isEstablished(peer.name()),
                        Boolean::logicalAnd)));
    }

    private boolean isEstablished(String peer) {
        Heard last = heard.get(peer);
        return last != null && last.report.session().established();
    }

    /** Call it often, since it also keeps passwords and unnumbered links fresh. Returns whether a session needs another router. */
    synchronized boolean tend(List<NodePeer> peers) {
        follow(peers);
        return peers.stream()
                .anyMatch(peer -> dialled(peer).isPresent() && !dialled(peer).equals(routerOf(peer)));
    }

    synchronized BgpSession stateOf(NodePeer peer) {
        String name = peer.name();
        String trouble = passwords.troubles.get(name);
        if (trouble != null && !isEstablished(name)) {
            return BgpSession.down(node, name, Reason.NoPassword, trouble);
        }
        Heard last = heard.get(name);
        if (last != null && running.containsKey(name)) {
            return Peers.session(node, name, last.report, isOverdue(last.sinceNanos));
        }
        String link = peer.interfaceName();
        return link != null
                        && routerOf(peer).isEmpty()
                        && isOverdue(orderedAtNanos.getOrDefault(peer, System.nanoTime()))
                ? BgpSession.down(node, name, Reason.NoRouterHeard, unnumbered.whyNoRouterOn(link))
                : BgpSession.connecting(node, name);
    }

    private static boolean isOverdue(long sinceNanos) {
        return System.nanoTime() - sinceNanos >= PATIENCE.toNanos();
    }

    void withdraw() {
        engine.withdraw();
    }

    int routesSentTo(String peer) {
        Heard last = heard.get(peer);
        return last == null ? 0 : last.report.session().routes();
    }

    Map<String, String> passwords() {
        return Map.copyOf(passwords.known);
    }

    @Override
    public synchronized void close() {
        engine.close();
        passwords.close();
        unnumbered.close();
    }
}
