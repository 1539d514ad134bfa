package io.fairlead.operator.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.health.AddressFacts;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.cluster.placement.Placer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.ClaimStore;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.nodes.Liveness;
import io.fairlead.operator.nodes.NodeChanges;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.placement.DesiredClaim;
import io.fairlead.operator.placement.PlacementReconciler;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the real placement and judge on just the jobs that a change of the nodes calls for. */
class WakeupsTest {
    private static final Ip FIRST = Ip.parse("10.0.1.0");
    private static final SpeakerSpec ORDERS = read("{advertisements: [{name: ad, peers: [tor]}]}", SpeakerSpec.class);

    private final Ledger ledger = new Ledger();
    private final LinkedHashSet<Job> due = new LinkedHashSet<>();
    private final Wakeups wakeups = new Wakeups(ledger, new Liveness(), () -> {}, due::add);
    private final PlacementReconciler placement =
            new PlacementReconciler(new ClaimWriter(ledger, new Store()), _ -> {}, _ -> {});
    private final Pools pools =
            Pools.of(List.of(Pool.parse("lan", Map.of(), read("{addresses: [10.0.1.0-10.0.9.0]}", PoolSpec.class))));
    private final Map<String, Backends> backends = new HashMap<>();
    private final Map<String, Optional<Finding>> conditions = new HashMap<>();
    private final List<Job> done = new ArrayList<>();
    private NavigableMap<String, NodeFacts> nodes = new TreeMap<>();
    private List<AdvertisementSpec> advertisements = List.of();
    private Map<String, BgpAdvertisementSpec> routes = Map.of();
    private long version;

    /** Stores every write, and reports for a speaker that is well. */
    private final class Store implements ClaimStore {
        @Override
        public Optional<Claim> write(Claim claim) {
            Placement placed = claim.spec().placement();
            String reporter = placed.reporter();
            ClaimStatus status = reporter != null && nodes.get(reporter).health() == NodeFacts.Health.RESPONSIVE
                    ? new ClaimStatus(
                            reporter, "eth0", placed.term(), ClaimStatus.State.Announced, null, null, List.of())
                    : claim.status();
            return Optional.of(new Claim(claim.address(), ++version, claim.spec(), status));
        }

        @Override
        public Optional<Claim> read(Ip address) {
            return ledger.claim(address);
        }

        @Override
        public boolean delete(Claim claim) {
            throw new AssertionError("placement deletes no claim");
        }

        @Override
        public Optional<ServiceFacts> readService(String namespace, String name) {
            return ledger.service(namespace + "/" + name);
        }
    }

    private static <T> T read(String yaml, Class<T> type) {
        return new KubernetesSerialization().unmarshal("---\n" + yaml, type);
    }

    private static TestFacts.Node node(int number) {
        return TestFacts.node("n%02d".formatted(number)).links(link("10.0.0.1/16"));
    }

    private static Link link(String subnet) {
        return new Link("eth0", new Mac(2), List.of(Subnet.parse(subnet)), true, List.of());
    }

    /** {@code pods} is null under the policy Cluster. */
    private void addService(int number, Map<String, String> labels, String pin, Set<String> pods, long changedMs) {
        Ip address = FIRST.plus(number);
        String name = "s" + number;
        ServiceFacts service = new ServiceFacts("default/" + name, name, "1", true, labels, List.of(address), pin);
        List<Endpoints> endpoints = pods == null ? List.of() : List.of(new Endpoints(Family.IPv4, pods, Set.of()));
        backends.put(service.key(), new Backends(Backends.Way.DIRECT, endpoints, changedMs, Set.of(Family.IPv4)));
        ClaimMember member =
                new ClaimMember("default", name, name, "1", null, null, List.of(), pods == null ? null : name);
        ledger.observeService(service.key(), service);
        ledger.observe(new Claim(
                address,
                ++version,
                new ClaimSpec(address.toString(), "lan", List.of(member), true, true, Placement.NOWHERE),
                null));
        wakeups.ledgerChanged();
    }

    private void change(NodeFacts node) {
        NavigableMap<String, NodeFacts> before = nodes;
        nodes = new TreeMap<>(before);
        nodes.put(node.name(), node);
        NodeChanges changes = NodeChanges.between(before, nodes);
        if (changes.ofSetUp()) {
            due.add(Round.REVISIT_ALL);
        } else {
            wakeups.nodesChanged(changes.ofState());
        }
    }

    private ClusterView view() {
        return new ClusterView(
                pools, true, Map.of(), false, Set.of(), new Topology(nodes, advertisements, backends, routes));
    }

    private AddressHealth judge(Claim claim) {
        Topology topology = view().topology();
        Placer placer = new Placer(topology, DesiredClaim.input(claim, ledger, pools, null));
        return AddressHealth.of(AddressFacts.placed(topology, placer.place(ledger::addressesHeldBy)));
    }

    private void work(int mostJobs) {
        for (int count = 0; count < mostJobs && !due.isEmpty(); count++) {
            Job job = due.removeFirst();
            done.add(job);
            switch (job) {
                case Job.Tend(Ip address) -> wakeups.setFollowsAllNodes(job, placement.reconcile(address, view()));
                case Job.Serve(String service) -> {
                    AddressHealth health = judge(ledger.claimsOf(service).getFirst());
                    conditions.put(service, health.announced());
                    wakeups.setFollowsAllNodes(job, health.dependsOnOtherNodes());
                }
                case Round.REVISIT_ALL, Round.FOLLOW_NODES -> wakeups.expand((Round) job);
                default -> {}
            }
            wakeups.ledgerChanged();
        }
    }

    private void settle() {
        done.clear();
        work(100_000);
        assertThat(due).isEmpty();
    }

    private long woken(Class<? extends Job> kind) {
        return done.stream().filter(kind::isInstance).distinct().count();
    }

    @Test
    void aNodesDeathAndReturnWakeOnlyWhatItHoldsOrStandsByFor() {
        IntStream.range(0, 50).forEach(number -> change(node(number).build()));
        IntStream.range(0, 500).forEach(number -> addService(number, Map.of(), null, null, 0));
        settle();
        assertThat(ledger.addressesHeldBy("n20")).isEqualTo(10);

        change(node(20).health(NodeFacts.Health.SILENT).build());
        settle();
        assertThat(ledger.addressesHeldBy("n20")).isZero();
        assertThat(woken(Job.Tend.class)).isEqualTo(40);
        assertThat(woken(Job.Serve.class)).isEqualTo(40);

        change(node(20).build());
        settle();
        assertThat(woken(Job.Tend.class))
                .as("those that get their standby back")
                .isEqualTo(30);

        change(node(40).health(NodeFacts.Health.DOUBTFUL).build());
        settle();
        assertThat(woken(Job.Tend.class)).isEqualTo(40);
        assertThat(woken(Job.Serve.class)).as("since no claim changes").isEqualTo(10);
    }

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void lookingAtEverythingFindsNothingMoreToDo(long seed) {
        Random random = new Random(seed);
        int size = 2 + random.nextInt(9);
        Supplier<String> anyNode = () -> "n%02d".formatted(random.nextInt(size));
        String terms = List.of(
                        "",
                        "moveOnCordon: false",
                        "nodeSelectors: [{matchLabels: {edge: 'true'}}]",
                        "preferredNodeSelectors: [{weight: 1, preference: {matchLabels: {edge: 'true'}}}]")
                .get(random.nextInt(4));
        advertisements = List.of(read("{" + terms + "}", AdvertisementSpec.class));
        String mode = random.nextBoolean() ? "" : "mode: SingleNode, ";
        routes = Map.of(
                "ad",
                read("{" + mode + "serviceSelectors: [{matchLabels: {routed: 'true'}}]}", BgpAdvertisementSpec.class));
        IntStream.range(0, size).forEach(number -> change(inAnyState(number, random)));
        for (int number = 0; number < 30; number++) {
            addService(
                    number,
                    Map.of("routed", String.valueOf(random.nextInt(6) == 0)),
                    random.nextInt(4) == 0 ? anyNode.get() : null,
                    random.nextInt(3) == 0
                            ? Stream.generate(anyNode).limit(random.nextInt(6)).collect(Collectors.toSet())
                            : null,
                    random.nextInt(10));
        }
        for (int step = 0; step < 50; step++) {
            change(inAnyState(random.nextInt(size), random));
            if (random.nextInt(3) == 0) {
                work(random.nextInt(30));
                continue;
            }
            settle();
            for (Claim claim : ledger.claims()) {
                assertThat(DesiredClaim.of(claim, ledger, view(), null).claim())
                        .as("step %d", step)
                        .isEqualTo(claim);
                assertThat(conditions.get(claim.firstOwner().key()))
                        .as("step %d, %s", step, claim)
                        .isEqualTo(judge(claim).announced());
            }
        }
    }

    private static NodeFacts inAnyState(int number, Random random) {
        IntPredicate oneIn = odds -> random.nextInt(odds) == 0;
        String name = "n%02d".formatted(number);
        BgpSession session = oneIn.test(4)
                ? BgpSession.down(name, "tor", Reason.Refused, "Refused.")
                : new BgpSession(name, "tor", BgpSession.State.Established, List.of(Family.IPv4), null, null, null);
        List<NodeFacts.Health> states = List.of(NodeFacts.Health.values());
        Set<String> lasting = oneIn.test(3) ? Set.of() : Set.of("tor");
        Map<String, String> labels = new HashMap<>(Map.of("edge", String.valueOf(number % 2 == 0 ^ oneIn.test(40))));
        if (number % 3 == 1 ^ oneIn.test(40)) {
            labels.put(Names.EXCLUDE_NODE_LABEL, "");
        }
        return node(number)
                .labels(labels)
                .links(link(oneIn.test(40) ? "192.0.2.1/24" : "10.0.0.1/16"))
                .cordoned(oneIn.test(6))
                .health(oneIn.test(2) ? states.get(random.nextInt(states.size())) : NodeFacts.Health.RESPONSIVE)
                .fitness(new Fitness(
                        oneIn.test(5) ? Fitness.Flaw.PROXY_SILENT : null,
                        oneIn.test(5),
                        oneIn.test(6) ? Long.valueOf(5) : null,
                        Set.of(),
                        oneIn.test(3) ? Long.valueOf(5) : null))
                .bgp(new NodeBgp(ORDERS, List.of(session), "", lasting, lasting, false))
                .build();
    }
}
