package io.fairlead.speaker.simulation;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.Allocation;
import io.fairlead.operator.allocation.Allocator;
import io.fairlead.operator.allocation.Conflicts;
import io.fairlead.operator.bgp.RealOrders;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.DhcpLeasePlan;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.ListeningClock;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.placement.PlacementReconciler;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.pools.Prefixes;
import io.fairlead.operator.request.Applicant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the operator's real decisions on the simulated cluster: liveness and fitness, placement, routes, orders, and the
 * allocation and upkeep of leases. It knows of the nodes only what their speakers publish.
 */
final class SimulatedOperator {
    /** How BGP advertises a Service's address, by the advertisement that selects it. */
    enum Routed {
        NOT,
        ECMP,
        SINGLE_NODE
    }

    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final long REFRESH_MS = 1_000;

    /** The nodes with a ready pod of a placed address's Service, whose policy is Local. The default is every node. */
    final Map<Ip, Set<String>> pods = new HashMap<>();

    /** The Services that ask for a lease, whose policy is Cluster. */
    final List<String> leased = new ArrayList<>();

    private final SimulatedLan lan;
    private final SimulatedApi api;
    private final Ledger ledger = new Ledger();
    private final ListeningClock clock;
    private final NodeCache nodes;
    private final Wakeups wakeups;
    private final Allocator allocator;
    private final PlacementReconciler placement;
    private final List<Pool> pools;
    private final Set<Ip> stale = new TreeSet<>();
    private final Map<String, SpeakerStatus> statuses = new HashMap<>();
    private final Map<String, Backends> backends = new HashMap<>();
    private final Map<String, List<Finding>> findings = new HashMap<>();
    private final Map<String, DhcpWish> wishes = new HashMap<>();
    private Map<Ip, Set<String>> knownPods = Map.of();
    private Map<String, PeerSpec> peers = Map.of();
    private Map<String, BgpAdvertisementSpec> advertisements = Map.of();
    private long refreshAtMs;
    private long watchedVersion;
    private long decidedVersion;

    SimulatedOperator(SimulatedLan lan, SimulatedApi api) {
        this.lan = lan;
        this.api = api;
        clock = new ListeningClock(() -> lan.nowMs);
        nodes = new NodeCache(ledger, clock::nowMs);
        wakeups = new Wakeups(ledger, nodes.liveness, () -> refreshAtMs = 0, job -> {
            if (job instanceof Job.Tend(Ip address)) {
                stale.add(address);
            }
        });
        ClaimWriter claims = new ClaimWriter(ledger, api);
        allocator = new Allocator(claims, new Conflicts());
        placement = new PlacementReconciler(claims, _ -> {}, _ -> {});
        String ranges = "'%s-%s', '%s-%s'"
                .formatted(
                        lan.gateway.plus(256), lan.gateway.plus(2_000), lan.beyondTheLan, lan.beyondTheLan.plus(999));
        pools = List.of(
                Pool.parse("fixed", Map.of(), read("{autoAssign: false, addresses: [" + ranges + "]}", PoolSpec.class)),
                Pool.parse("leased", Map.of(), read("{dhcp: {}}", PoolSpec.class)));
    }

    private static <T> T read(String yaml, Class<T> type) {
        return YAML.unmarshal("---\n" + yaml, type);
    }

    // --- What users do

    void peerWithTheRouter() {
        peers = Map.of(
                SimulatedRouter.NAME,
                read("{myASN: 64513, peerASN: 64512, peerAddress: '%s'}".formatted(lan.gateway), PeerSpec.class));
        String selects = "serviceSelectors: [{matchLabels: {routed: %s}}]";
        advertisements = Map.of(
                "ecmp",
                read("{" + selects.formatted(Routed.ECMP) + "}", BgpAdvertisementSpec.class),
                "single",
                read("{mode: SingleNode, " + selects.formatted(Routed.SINGLE_NODE) + "}", BgpAdvertisementSpec.class));
    }

    void cordon(String node, boolean cordoned) {
        nodes.nodeChanged(new NodeBuilder()
                .withNewMetadata()
                .withName(node)
                .endMetadata()
                .withNewSpec()
                .withUnschedulable(cordoned)
                .endSpec()
                .build());
        refreshAtMs = 0;
    }

    /** Makes the claim, or moves it. The operator adds the standbys, and is free to move it again. */
    void place(Ip address, String holder, Routed routed) {
        Claim before = api.claims.get(address);
        int term = before == null
                ? 1
                : api.assignments
                                .get(address)
                                .placement()
                                .announcers(before.status())
                                .term()
                        + 1;
        Placement placed = new Placement(holder, List.of(), null, term, Map.of());
        if (before != null) {
            api.put(address, before.spec().withPlacement(placed), before.status());
            return;
        }
        String name = address.resourceName();
        putService(name, Map.of("routed", routed.name()), List.of(address));
        ClaimMember member = new ClaimMember("default", name, name, "0", null, null, List.of(), "app=web");
        api.put(address, new ClaimSpec(address.toString(), "fixed", List.of(member), true, true, placed), null);
        setPods(name, podsOf(address));
    }

    void lease(String name, Routed routed) {
        leased.add(name);
        putService(name, Map.of("routed", routed.name()), List.of());
        setPods(name, everyNode());
    }

    private void putService(String name, Map<String, String> labels, List<Ip> addresses) {
        ServiceFacts service =
                new ServiceFacts("default/" + name, name, api.nextVersion(), true, labels, addresses, null);
        api.services.put(service.key(), service);
        ledger.observeService(service.key(), service);
    }

    Set<String> podsOf(Ip address) {
        return pods.containsKey(address) ? pods.get(address) : everyNode();
    }

    private Set<String> everyNode() {
        return lan.nodes.stream().map(node -> node.name).collect(Collectors.toSet());
    }

    private void setPods(String service, Set<String> ready) {
        Family family = lan.gateway.family();
        backends.put(
                "default/" + service,
                new Backends(
                        Backends.Way.DIRECT,
                        List.of(new Endpoints(family, ready, Set.of())),
                        clock.nowMs(),
                        ready.isEmpty() ? Set.of() : Set.of(family)));
    }

    // --- What speakers publish

    void statusWritten(String node, SpeakerStatus status) {
        if (!status.equals(statuses.put(node, status))) {
            showSpeaker(node);
        }
    }

    private void showSpeaker(String node) {
        Speaker speaker = new Speaker();
        speaker.getMetadata().setName(node);
        speaker.setSpec(api.orders.getOrDefault(node, SpeakerSpec.NO_BGP));
        speaker.setStatus(statuses.get(node));
        nodes.speakerChanged(speaker);
        refreshAtMs = 0;
    }

    void leaseRenewed(String node) {
        clock.heard();
        boolean matters = nodes.leaseChanged(new LeaseBuilder()
                .withNewMetadata()
                .withName(Speaker.LEASE_PREFIX + node)
                .endMetadata()
                .withNewSpec()
                .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
                .endSpec()
                .build());
        refreshAtMs = matters ? 0 : refreshAtMs;
    }

    // --- The operator's work

    /** Call it only while the API server is up. */
    void work() {
        clock.heard();
        watchClaimsAndPods();
        boolean nodesChanged = false;
        if (refreshAtMs <= lan.nowMs) {
            refreshAtMs = lan.nowMs + REFRESH_MS;
            nodesChanged = nodes.refresh().isPresent();
        }
        if (nodesChanged) {
            stale.addAll(api.claims.keySet());
            giveOrders();
        }
        if (nodesChanged || decidedVersion != api.version) {
            decidedVersion = api.version;
            leased.forEach(this::allocate);
            Stream.concat(
                            api.leases.keySet().stream().map(DhcpLeaseFacts::keyOf),
                            wishes.values().stream().map(DhcpWish::lease))
                    .distinct()
                    .toList()
                    .forEach(this::tendLease);
        }
        if (!stale.isEmpty()) {
            ClusterView view = view();
            List<Ip> due = List.copyOf(stale);
            stale.clear();
            due.forEach(address -> placement.reconcile(address, view));
        }
    }

    private void watchClaimsAndPods() {
        if (watchedVersion != api.version) {
            api.claims.values().stream()
                    .filter(claim -> claim.version() > watchedVersion)
                    .forEach(ledger::observeWatched);
            watchedVersion = api.version;
        }
        wakeups.ledgerChanged();
        if (!pods.equals(knownPods)) {
            for (Ip address : api.claims.keySet()) {
                if (!Objects.equals(pods.get(address), knownPods.get(address))) {
                    setPods(address.resourceName(), podsOf(address));
                    stale.add(address);
                }
            }
            knownPods = new HashMap<>(pods);
        }
    }

    private ClusterView view() {
        List<DhcpLeaseFacts> facts = new ArrayList<>();
        api.leases.forEach((name, lease) -> facts.add(DhcpLeaseFacts.of(
                DhcpLeaseFacts.keyOf(name), lease.version(), Map.of(), lease.spec(), lease.status())));
        DhcpLeases leases = DhcpLeases.of(facts);
        NodeCache.Snapshot now = nodes.snapshot();
        return new ClusterView(
                Pools.of(
                        pools.stream()
                                .map(pool -> pool.on(Prefixes.NONE, leases, "cluster"))
                                .toList(),
                        leases),
                true,
                Map.of("default", Map.of()),
                false,
                now.stuckSpeakers(),
                new Topology(now.nodes(), List.of(), backends, advertisements));
    }

    private void giveOrders() {
        RealOrders.of(peers, view().topology()).forEach((node, orders) -> {
            if (!orders.equals(api.orders.getOrDefault(node, SpeakerSpec.NO_BGP))) {
                api.orders.put(node, orders);
                api.version++;
                showSpeaker(node);
            }
        });
    }

    private void allocate(String name) {
        ServiceFacts service = api.services.get("default/" + name);
        List<Finding> before = findings.getOrDefault(name, List.of());
        Applicant applicant = new Applicant(
                "default",
                name,
                service,
                Map.of(),
                null,
                List.of(Family.IPv4),
                true,
                List.of("TCP/80"),
                null,
                StatusTags.in(before).assignedFromPools(),
                StatusTags.leasedIn(before),
                Map.of(),
                null);
        Allocation allocation = allocator.ensure(applicant, view()).orElseThrow();
        wishes.compute(name, (_, _) -> allocation.lease());
        if (!allocation.addresses().equals(service.addresses())
                || !allocation.findings().equals(before)) {
            findings.put(name, allocation.findings());
            putService(name, service.labels(), allocation.addresses());
        }
    }

    private void tendLease(String key) {
        String name = DhcpLeaseFacts.nameOf(key);
        ClusterView view = view();
        DhcpLeasePlan plan = new DhcpLeasePlan(
                key,
                wishes.values().stream()
                        .filter(wish -> wish.lease().equals(key))
                        .toList(),
                ledger,
                view);
        DhcpLeaseFacts lease = view.pools().leases().withKey(key).orElse(null);
        DhcpLeaseSpec spec = lease == null ? null : plan.update(lease).orElse(null);
        if (spec == null) {
            Stream.ofNullable(lease).forEach(_ -> api.deleteLease(name));
            plan.create().ifPresent(fresh -> api.putLease(name, fresh, null));
        } else if (!spec.equals(lease.spec())) {
            api.putLease(name, spec, lease.status());
        }
    }
}
