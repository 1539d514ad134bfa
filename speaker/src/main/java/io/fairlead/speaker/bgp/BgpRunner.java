package io.fairlead.speaker.bgp;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.bgp.session.Standing;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.health.Boot;
import io.fairlead.speaker.health.Forwarding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has the sessions follow the node's orders and routes. It does no work until there is a peer, and never blocks for long. */
public final class BgpRunner implements AutoCloseable {
    /** Each update goes through the whole table, so in a burst of new claims a large one is updated less often. */
    private static final long REST_PER_ROUTE_NANOS = 50_000;

    private final String node;
    private final Supplier<PeerSessions> startSessions;
    private final Map<String, String> savedPasswords;
    private final Map<Ip, RoutedAddress> routes = new ConcurrentHashMap<>();
    private final RetriedTask update = new RetriedTask("update the routes", Duration.ofMillis(20), this::update);
    private final AtomicBoolean updateIsPlanned = new AtomicBoolean();
    private final SettledPeers settling = new SettledPeers();
    private volatile long restUntilNanos = System.nanoTime();
    private volatile SpeakerSpec orders = SpeakerSpec.NO_BGP;
    private volatile boolean complete;
    private volatile Forwarding forwarding = Forwarding.NOT_YET;
    private volatile Set<String> settled = Set.of();
    private volatile @Nullable PeerSessions sessions;

    public BgpRunner(
            KubernetesClient client,
            String namespace,
            String node,
            Path stateFolder,
            Map<String, String> savedPasswords) {
        this.node = node;
        this.savedPasswords = savedPasswords;
        startSessions = () -> new PeerSessions(
                client, namespace, node, savedPasswords, Boot.claimFirstStart(stateFolder), update::request);
    }

    public SpeakerSpec orders() {
        return orders;
    }

    public void setOrders(SpeakerSpec fresh, boolean routesAreComplete) {
        orders = fresh;
        complete = routesAreComplete;
        update.request();
        if (!fresh.peers().isEmpty()) {
            update.start();
        }
    }

    public void setRoute(Ip address, @Nullable RoutedAddress route, boolean urgent) {
        routes.compute(address, (_, _) -> route);
        if (urgent) {
            update.request();
        } else if (!updateIsPlanned.getAndSet(true)) {
            update.requestAfter(Duration.ofNanos(restUntilNanos - System.nanoTime()));
        }
    }

    public void setForwarding(Forwarding now) {
        if (forwarding != now) {
            forwarding = now;
            update.request();
        }
    }

    private void update() {
        updateIsPlanned.set(false);
        // Read first: routes that were gathered before the last claim came must not pass for all.
        boolean whole = complete;
        RouteTable table = new RouteTable(node, orders, forwarding, settled);
        List<RoutedAddress> current = List.copyOf(routes.values());
        restUntilNanos = System.nanoTime() + current.size() * REST_PER_ROUTE_NANOS;
        PeerSessions running = requireNonNullElseGet(sessions, startSessions);
        sessions = running;
        running.apply(
                table.orders().peers(),
                table.forwarding() != Forwarding.STOPPED,
                peer -> table.toPeer(peer, current, whole));
    }

    /** Returns how each ordered session stands. Call it often, and from one thread at a time. */
    public List<BgpSession> sessions() {
        List<NodePeer> peers = orders.peers();
        PeerSessions running = sessions;
        if (running == null) {
            return peers.stream()
                    .map(peer -> BgpSession.connecting(node, peer.name()))
                    .toList();
        }
        boolean needsAnotherRouter = running.tend(peers);
        Map<NodePeer, BgpSession> states = new LinkedHashMap<>();
        peers.forEach(peer -> states.put(peer, running.stateOf(peer)));
        Set<String> before = settled;
        settled = settling.among(states, System.nanoTime() / 1_000_000);
        if (needsAnotherRouter || !settled.equals(before)) {
            update.request();
        }
        return List.copyOf(states.values());
    }

    /** Returns the passwords that are in use, by peer. */
    public Map<String, String> passwords() {
        PeerSessions running = sessions;
        return running != null ? running.passwords() : orders.peers().isEmpty() ? Map.of() : savedPasswords;
    }

    public Optional<Standing> standingWith(String peer) {
        return Optional.ofNullable(sessions).flatMap(running -> running.standingWith(peer));
    }

    public boolean advertises(Ip address) {
        RoutedAddress route = routes.get(address);
        return route != null && route.isAdvertisedBy(node, orders);
    }

    /** Ends the sessions for good, for a node that is going away. */
    public void withdraw() {
        Optional.ofNullable(sessions).ifPresent(PeerSessions::withdraw);
    }

    @Override
    public void close() {
        update.close();
        Optional.ofNullable(sessions).ifPresent(PeerSessions::close);
    }
}
