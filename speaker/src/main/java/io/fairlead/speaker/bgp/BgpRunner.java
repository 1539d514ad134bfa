package io.fairlead.speaker.bgp;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.bgp.session.Standing;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.health.Boot;
import io.fairlead.speaker.health.Forwarding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps what the cluster says of this node's routes, and has the sessions follow it. None of its methods blocks for long. */
public final class BgpRunner implements RouteSink, AutoCloseable {
    private static final Duration REST_PER_ADDRESS = Duration.ofNanos(50_000);

    private final KubernetesClient client;
    private final String namespace;
    private final String node;
    private final Path stateFolder;
    private final RouteFile file;
    private final Map<Ip, RoutedAddress> addresses = new ConcurrentHashMap<>();
    private final Map<Ip, ClaimStatus> reports = new ConcurrentHashMap<>();
    private final Set<Ip> onlyInFile = ConcurrentHashMap.newKeySet();
    private final WorkQueue<String> stale = new WorkQueue<>("update the routes", Duration.ofMillis(20), _ -> apply());
    private final WorkQueue<String> unsaved = new WorkQueue<>("save the routes", Duration.ofSeconds(1), _ -> save());
    /** Each update goes through the whole table, so in a burst of new claims a large one is updated less often. A takeover does not wait. */
    private final WorkQueue<String> claimed = new WorkQueue<>("pace the routes", Duration.ZERO, _ -> {
        changed();
        LockSupport.parkNanos(addresses.size() * REST_PER_ADDRESS.toNanos());
    });

    private final Optional<RouteFile.Saved> saved;
    private final SettledPeers settling = new SettledPeers();
    private volatile @Nullable SpeakerSpec orders;
    private volatile @Nullable PeerSessions sessions;
    private volatile boolean complete;
    private volatile Forwarding forwarding = Forwarding.NOT_YET;
    private volatile Set<Ip> unleased = Set.of();
    private volatile Set<String> settled = Set.of();
    private boolean delivering;
    private boolean working;

    public BgpRunner(KubernetesClient client, String namespace, String node, Path stateFolder) {
        this.client = client;
        this.namespace = namespace;
        this.node = node;
        this.stateFolder = stateFolder;
        file = new RouteFile(stateFolder);
        saved = file.read();
    }

    public SpeakerSpec orders() {
        return requireNonNullElse(orders, SpeakerSpec.NO_BGP);
    }

    @Override
    public void setOrders(SpeakerSpec fresh) {
        SpeakerSpec before = orders;
        orders = fresh;
        if (!fresh.equals(before)) {
            changed();
        }
    }

    @Override
    public void setRoutes(Ip address, @Nullable RoutedAddress routed) {
        onlyInFile.remove(address);
        if (!Objects.equals(routed, routed == null ? addresses.remove(address) : addresses.put(address, routed))) {
            claimed.add(node);
        }
    }

    @Override
    public synchronized void begin(boolean fromFile) {
        saved.ifPresent(last -> {
            // Also for a Speaker that was deleted, and that this process is about to make again.
            if (orders == null) {
                orders = last.orders();
            }
            last.addresses().stream()
                    .filter(each -> fromFile && addresses.putIfAbsent(each.address(), each) == null)
                    .forEach(each -> onlyInFile.add(each.address()));
        });
        delivering = true;
        changed();
    }

    @Override
    public void caughtUp() {
        onlyInFile.forEach(address -> setRoutes(address, null));
        complete = true;
        changed();
    }

    /** What this node says of an address on the LAN. A takeover thus reaches the routers without the API server. */
    public void report(Ip address, @Nullable ClaimStatus status) {
        ClaimStatus before = status == null ? reports.remove(address) : reports.put(address, status);
        RoutedAddress routed = addresses.get(address);
        if (routed != null && !routed.afterReport(status).equals(routed.afterReport(before))) {
            changed();
        }
    }

    /** What the node knows for itself, and so can act on with no operator. {@code expired} are addresses whose DHCP leases have ended. */
    public void setLimits(Forwarding now, Set<Ip> expired) {
        if (forwarding != now || !unleased.equals(expired)) {
            unleased = expired;
            forwarding = now;
            changed();
        }
    }

    private synchronized void changed() {
        if (delivering && !working && (!orders().peers().isEmpty() || saved.isPresent())) {
            working = true;
            stale.start();
            claimed.start();
            unsaved.start();
        }
        stale.add(node);
    }

    private void apply() {
        RouteTable table = new RouteTable(node, orders(), forwarding, settled);
        // Read first: routes that were gathered before the last claim came must not pass for all.
        boolean whole = complete;
        List<RoutedAddress> current = current().stream()
                .filter(each -> !unleased.contains(each.address()))
                .toList();
        PeerSessions running = sessions;
        if (running == null && !table.orders().peers().isEmpty()) {
            running = new PeerSessions(
                    client,
                    namespace,
                    node,
                    saved.map(RouteFile.Saved::passwords).orElse(Map.of()),
                    Boot.claimFirstStart(stateFolder),
                    this::changed);
            sessions = running;
        }
        if (running != null) {
            running.apply(
                    table.orders().peers(),
                    table.forwarding() != Forwarding.STOPPED,
                    peer -> table.toPeer(peer, current, whole));
        }
        unsaved.add(node);
    }

    private List<RoutedAddress> current() {
        return addresses.values().stream()
                .map(each -> each.afterReport(reports.get(each.address())))
                .toList();
    }

    private void save() {
        file.write(new RouteFile.Saved(
                orders(),
                current(),
                Optional.ofNullable(sessions).map(PeerSessions::passwords).orElse(Map.of())));
    }

    /** Call it often, and from one thread at a time. */
    public List<BgpSession> sessions() {
        List<NodePeer> peers = orders().peers();
        PeerSessions running = sessions;
        if (running != null && running.tend(peers)) {
            changed();
        }
        Function<NodePeer, BgpSession> state =
                peer -> running == null ? BgpSession.connecting(node, peer.name()) : running.stateOf(peer);
        Set<String> before = settled;
        settled = settling.among(
                peers.stream()
                        .filter(peer -> state.apply(peer).state() == BgpSession.State.Established)
                        .toList(),
                System.nanoTime() / 1_000_000);
        if (!settled.equals(before)) {
            changed();
        }
        return peers.stream().map(state).toList();
    }

    public Optional<Standing> standingWith(String peer) {
        return Optional.ofNullable(sessions).flatMap(running -> running.standingWith(peer));
    }

    public boolean advertises(Ip address) {
        RoutedAddress routed = addresses.get(address);
        return routed != null
                && routed.routes()
                        .peersOf(node, orders(), routed.announcers())
                        .findAny()
                        .isPresent();
    }

    /** For a node that is going away. */
    public void withdraw() {
        Optional.ofNullable(sessions).ifPresent(PeerSessions::withdraw);
    }

    @Override
    public void close() {
        stale.close();
        claimed.close();
        unsaved.close();
        Optional.ofNullable(sessions).ifPresent(PeerSessions::close);
    }
}
