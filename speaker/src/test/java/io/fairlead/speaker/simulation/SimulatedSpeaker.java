package io.fairlead.speaker.simulation;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.bgp.session.Routes;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.time.Timers;
import io.fairlead.speaker.bgp.RouteTable;
import io.fairlead.speaker.bgp.RoutedAddress;
import io.fairlead.speaker.bgp.SettledPeers;
import io.fairlead.speaker.dhcp.DhcpDuty;
import io.fairlead.speaker.dhcp.DhcpLeaseScheduler;
import io.fairlead.speaker.dhcp.DhcpNews;
import io.fairlead.speaker.dhcp.Reply;
import io.fairlead.speaker.health.Forwarding;
import io.fairlead.speaker.health.Presence;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.fairlead.speaker.state.KnownClaim;
import io.fairlead.speaker.state.KnownLease;
import io.fairlead.speaker.state.NodeState;
import io.fairlead.speaker.state.Protocols;
import io.fairlead.speaker.state.SavedState;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One run of a node's speaker: the real state and the real machines, joined as its threads would join them. */
final class SimulatedSpeaker implements Protocols {
    /** Leases go by the wall clock. */
    private static final long EPOCH_MS = 1_800_000_000_000L;

    final SpeakerMachine machine;
    final NodeState state;

    /** What it would tell the router, whether or not its session is up. */
    Routes table = Routes.UNKNOWN;

    private final SimulatedLan lan;
    private final SimulatedLan.Node node;
    private final DhcpLeaseScheduler leases;
    private final Queue<Runnable> ownReports = new ArrayDeque<>();
    private final Map<Ip, DhcpDuty> leaseDuties = new HashMap<>();
    private final Map<Ip, RoutedAddress> routes = new HashMap<>();
    private final SettledPeers settling = new SettledPeers();
    private final Map<Ip, KnownClaim> watchedClaims = new HashMap<>();
    private final Map<String, KnownLease> watchedLeases = new HashMap<>();
    private SpeakerSpec orders = SpeakerSpec.NO_BGP;
    private Set<String> settled = Set.of();
    private boolean routesAreComplete;
    private boolean routesChanged;
    private boolean established;
    private boolean begun;
    private long watchedVersion = -1;
    private long leasesDueMs = Long.MAX_VALUE;
    private long renewedAtMs = Long.MIN_VALUE;

    SimulatedSpeaker(SimulatedLan lan, SimulatedLan.Node node, SavedState saved) {
        this.lan = lan;
        this.node = node;
        machine = new SpeakerMachine(node.name, lan.timing, node);
        machine.remember(saved.witnessed().partners());
        leases = new DhcpLeaseScheduler(node.name, lan.random);
        state = new NodeState(node.name, saved, this);
    }

    private long wallMs() {
        return EPOCH_MS + lan.nowMs;
    }

    void begin() {
        if (!begun) {
            begun = true;
            takeOwnReports();
            // Links change only while every speaker restarts, so these need no watch.
            lan.nodes.forEach(partner -> state.setPartner(partner.name, List.of(NodeInterface.of(partner.link))));
            state.begin();
        }
    }

    SavedState save() {
        state.remember(new SavedState.Witnessed(machine.heard(), true), Map.of());
        return state.toSave();
    }

    // --- The API server

    /** Takes the news of the watches. Their first lists end the wait for the API server. */
    void watch(SimulatedApi api) {
        if (watchedVersion == api.version) {
            return;
        }
        boolean isFirstList = watchedVersion < 0;
        watchedVersion = api.version;
        follow(api.leases, watchedLeases, state::setLease, state::removeLease);
        follow(api.watched, watchedClaims, (_, claim) -> state.setClaim(claim), state::removeClaim);
        state.setOrders(api.orders.getOrDefault(node.name, SpeakerSpec.NO_BGP));
        node.known.clear();
        node.known.putAll(api.assignments);
        if (isFirstList) {
            state.leasesListed();
            lan.nodes.forEach(partner -> state.setPartner(partner.name, List.of(NodeInterface.of(partner.link))));
            state.claimsListed();
            begin();
        }
    }

    private <K, V> void follow(Map<K, V> stored, Map<K, V> seen, BiConsumer<K, V> changed, Consumer<K> deleted) {
        for (K key :
                seen.keySet().stream().filter(key -> !stored.containsKey(key)).toList()) {
            seen.remove(key);
            deleted.accept(key);
            takeOwnReports();
        }
        stored.forEach((key, object) -> {
            if (!object.equals(seen.put(key, object))) {
                changed.accept(key, object);
                takeOwnReports();
            }
        });
    }

    /** Writes its reports over the objects that it has just watched. */
    void writeReports(SimulatedApi api) {
        for (Ip address : node.reports.keySet()) {
            state.unwrittenReport(address)
                    .ifPresent(
                            report -> api.put(address, api.claims.get(address).spec(), report.status()));
        }
        for (String name : watchedLeases.keySet()) {
            state.unwrittenLeaseReport(name)
                    .ifPresent(report -> api.putLease(name, report.over().spec(), report.status()));
        }
    }

    void publishPresence() {
        NodeReport report =
                NodeReport.NONE.with(node.unfit ? NodeReport.ServiceProxy.Silent : NodeReport.ServiceProxy.Healthy);
        lan.operator.statusWritten(
                node.name,
                SpeakerStatus.of(List.of(NodeInterface.of(node.link)), machine.partners())
                        .with(List.copyOf(sessions().values()))
                        .with(report));
        long renewalMs =
                machine.isBehind(lan.nowMs) ? Presence.RENEWAL_WHILE_BEHIND.toMillis() : Timers.IN_USE.renewalMs();
        if (renewedAtMs + renewalMs <= lan.nowMs) {
            renewedAtMs = lan.nowMs;
            lan.operator.leaseRenewed(node.name);
        }
    }

    // --- BGP

    private Map<NodePeer, BgpSession> sessions() {
        Map<NodePeer, BgpSession> sessions = new HashMap<>();
        orders.peers()
                .forEach(peer -> sessions.put(
                        peer,
                        established
                                ? new BgpSession(
                                        node.name,
                                        peer.name(),
                                        BgpSession.State.Established,
                                        peer.families(),
                                        null,
                                        null,
                                        null)
                                : BgpSession.down(node.name, peer.name(), Reason.BfdDown, "The path is down.")));
        return sessions;
    }

    void tendSession(boolean pathIsUp) {
        boolean was = established;
        Set<String> wereSettled = settled;
        established = pathIsUp && !orders.peers().isEmpty();
        settled = settling.among(sessions(), lan.nowMs);
        routesChanged |= established != was || !settled.equals(wereSettled);
    }

    void forwardingChanged() {
        machine.setUnfit(node.unfit);
        routesChanged = true;
    }

    // --- DHCP

    void received(Reply reply) {
        leases.received(SimulatedLan.LINK, reply, wallMs());
        leasesDueMs = lan.nowMs;
    }

    /** Returns the addresses whose leases have ended, straight from the DHCP client. */
    List<Ip> endedLeases() {
        Map<Ip, Boolean> holds = leases.news(List.of(), wallMs()).holds();
        return holds.keySet().stream().filter(address -> !holds.get(address)).toList();
    }

    private void runLeases() {
        leases.assign(leaseDuties::get, List.of(node.link), wallMs());
        leases.tick(wallMs()).forEach(outgoing -> lan.askTheDhcpServer(node, outgoing.query()));
        leasesDueMs = lan.nowMs + Math.clamp(leases.dueMs(wallMs()) - wallMs(), 1, 1_000);
        state.report(leases.news(leases.names(), wallMs()));
    }

    // --- The threads' turns

    void report(Ip address, ClaimStatus status) {
        ownReports.add(() -> state.report(address, status));
    }

    private void takeOwnReports() {
        while (!ownReports.isEmpty()) {
            ownReports.remove().run();
        }
    }

    /** Does all the work that an event has caused. */
    void settle() {
        takeOwnReports();
        while (leasesDueMs <= lan.nowMs) {
            runLeases();
            takeOwnReports();
        }
        if (routesChanged) {
            routesChanged = false;
            table = new RouteTable(node.name, orders, node.unfit ? Forwarding.STOPPED : Forwarding.WORKS, settled)
                    .toPeer(SimulatedRouter.NAME, routes.values(), routesAreComplete);
            if (established) {
                lan.router.hear(node.name, table);
            }
        }
    }

    long dueMs() {
        return Math.min(machine.dueMs(), leasesDueMs);
    }

    @Override
    public void showLife(List<Assignment> saved) {
        machine.showLife(saved);
    }

    @Override
    public void setPartner(String partner, List<Link> links) {
        machine.setPartner(partner, links, lan.nowMs);
    }

    @Override
    public void setAnswer(Ip address, Assignment answer) {
        if (answer == null) {
            machine.unassign(address);
        } else {
            machine.assign(answer, lan.nowMs);
        }
    }

    @Override
    public void setRoute(Ip address, RoutedAddress route, boolean urgent) {
        routes.compute(address, (_, _) -> route);
        routesChanged = true;
    }

    @Override
    public void setOrders(SpeakerSpec fresh, boolean complete) {
        orders = fresh;
        routesAreComplete = complete;
        routesChanged = true;
    }

    @Override
    public void setLease(String name, KnownLease lease) {
        if (lease == null) {
            leases.remove(name);
        } else {
            leases.set(name, lease.spec(), lease.status(), wallMs());
            DhcpNews news = leases.news(List.of(name), wallMs());
            ownReports.add(() -> state.report(news));
        }
        leasesDueMs = lan.nowMs;
    }

    @Override
    public void setLeaseDuty(Ip address, DhcpDuty duty) {
        leaseDuties.compute(address, (_, _) -> duty);
        leasesDueMs = lan.nowMs;
    }
}
