package io.fairlead.speaker.bgp;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.bgp.BgpEngine;
import io.fairlead.bgp.PeerReport;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.fairlead.bgp.session.Standing;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the sessions that the node has been told to have. A speaker with no peer never makes one, and so loads nothing of BGP. */
final class PeerSessions implements AutoCloseable {
    /** For a router to be heard on an unnumbered link, and for BFD to come up. */
    private static final Duration PATIENCE = Duration.ofSeconds(12);

    private record Heard(PeerReport report, long sinceNanos) {}

    private final String node;
    private final PeerPasswords passwords;
    private final UnnumberedLinks unnumbered;
    private final Map<String, Heard> heard = new ConcurrentHashMap<>();
    private final BgpEngine engine;
    private final Map<String, Long> listeningSinceNanos = new HashMap<>();
    private Map<String, PeerSettings> running = new HashMap<>();
    private List<NodePeer> ordered = List.of();

    /** {@code changed} asks for {@link #apply} to be called again. */
    PeerSessions(
            KubernetesClient client,
            String namespace,
            String node,
            Map<String, String> savedPasswords,
            boolean afterBoot,
            Runnable changed) {
        this.node = node;
        passwords = new PeerPasswords(client, namespace, changed);
        passwords.known.putAll(savedPasswords);
        unnumbered = new UnnumberedLinks(changed);
        engine = new BgpEngine(afterBoot, this::reported);
    }

    private void reported(String peer, PeerReport report) {
        heard.compute(
                peer,
                (_, last) -> new Heard(
                        report,
                        last != null && lacksBfd(last.report) && lacksBfd(report)
                                ? last.sinceNanos
                                : System.nanoTime()));
    }

    private static boolean lacksBfd(PeerReport report) {
        PeerReport.Bfd bfd = report.bfd();
        return report.session().established() && bfd != null && bfd.state() != BfdState.Up;
    }

    /** A peer whose password or router is not known yet keeps the settings that it had. */
    synchronized void apply(List<NodePeer> peers, boolean forwarding, Function<String, Routes> routesTo) {
        followRenamings(peers);
        follow(peers);
        Map<String, PeerSettings> usable = new HashMap<>();
        Map<String, BgpEngine.Wanted> wanted = new HashMap<>();
        for (NodePeer peer : peers) {
            String name = peer.name();
            String password = passwords.known.get(name);
            routerOf(peer)
                    .filter(_ -> password != null || !peer.signed())
                    .map(router -> PeerTranslation.settings(peer, router, peer.signed() ? password : null))
                    .or(() -> Optional.ofNullable(running.get(name)))
                    .ifPresent(settings -> {
                        usable.put(name, settings);
                        wanted.put(
                                name,
                                new BgpEngine.Wanted(
                                        settings,
                                        Boolean.TRUE.equals(peer.mayReconnect()),
                                        routesTo.apply(name),
                                        forwarding));
                    });
        }
        heard.keySet().retainAll(wanted.keySet());
        running = usable;
        ordered = peers;
        engine.apply(wanted);
    }

    private void followRenamings(List<NodePeer> peers) {
        for (NodePeer old : ordered) {
            peers.stream()
                    .filter(peer -> peer.hasEndsOf(old) && !running.containsKey(peer.name()))
                    .findFirst()
                    .ifPresent(heir -> Optional.ofNullable(running.get(old.name()))
                            .ifPresent(settings -> running.put(heir.name(), settings)));
        }
    }

    /** Whoever else sends a router advertisement cannot end a session that is up. */
    private Optional<Ip> routerOf(NodePeer peer) {
        String link = unnumberedLinkOf(peer);
        if (link == null) {
            return Ip.tryParse(peer.address());
        }
        return dialled(peer)
                .filter(_ -> isEstablished(peer.name()))
                .or(() -> unnumbered.routerOn(link))
                .or(() -> dialled(peer));
    }

    private static @Nullable String unnumberedLinkOf(NodePeer peer) {
        return peer.address() == null ? peer.interfaceName() : null;
    }

    private Optional<Ip> dialled(NodePeer peer) {
        return Optional.ofNullable(running.get(peer.name()))
                .map(PeerSettings::dial)
                .filter(dial -> Objects.equals(dial.interfaceName(), peer.interfaceName()))
                .map(PeerSettings.Dial::address);
    }

    private void follow(List<NodePeer> peers) {
        passwords.follow(peers);
        Map<String, Boolean> links = peers.stream()
                .filter(peer -> unnumberedLinkOf(peer) != null)
                .collect(toMap(
                        peer -> String.valueOf(peer.interfaceName()),
                        peer -> isEstablished(peer.name()) && dialled(peer).isPresent(),
                        Boolean::logicalAnd));
        unnumbered.follow(links);
        listeningSinceNanos.keySet().retainAll(links.keySet());
        links.keySet().forEach(link -> listeningSinceNanos.putIfAbsent(link, System.nanoTime()));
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
        Heard last = heard.get(name);
        BgpSession session = last != null && running.containsKey(name)
                ? PeerTranslation.session(node, peer, last.report, isOverdue(last.sinceNanos))
                : BgpSession.connecting(node, name);
        String noPassword = passwords.troubles.get(name);
        if (noPassword != null) {
            return hindered(session, Reason.NoPassword, noPassword);
        }
        String link = unnumberedLinkOf(peer);
        return link != null
                        && routerOf(peer).isEmpty()
                        && isOverdue(listeningSinceNanos.getOrDefault(link, System.nanoTime()))
                ? hindered(session, Reason.NoRouterHeard, unnumbered.whyNoRouterOn(link))
                : session;
    }

    private BgpSession hindered(BgpSession session, Reason reason, String message) {
        return session.state() == BgpSession.State.Established
                ? session.because(reason, message + " Meanwhile the session keeps its earlier settings.")
                : BgpSession.down(node, session.peer(), reason, message);
    }

    private static boolean isOverdue(long sinceNanos) {
        return System.nanoTime() - sinceNanos >= PATIENCE.toNanos();
    }

    void withdraw() {
        engine.withdraw();
    }

    Optional<Standing> standingWith(String peer) {
        return Optional.ofNullable(heard.get(peer)).map(last -> last.report.session());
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
