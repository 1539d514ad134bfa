package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.nodes.Fitness;
import io.fairlead.operator.cluster.LanLease;
import io.fairlead.operator.cluster.LanLeases;
import io.fairlead.operator.cluster.NodeBgp;
import io.fairlead.operator.cluster.NodeFacts;
import io.fairlead.operator.cluster.Pool;
import io.fairlead.operator.cluster.Pools;
import io.fairlead.operator.cluster.Prefixes;
import io.fairlead.operator.cluster.Topology;
import io.fairlead.operator.lease.LeasePlan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Allocation from DHCP pools and IPv6 suffixes, with a speaker and a server that answer at once. */
class LanAddressesTest {
    private static final String A = "2001:db8:a::";
    private static final String B = "2001:db8:b::";

    private final FakeApi api = new FakeApi();
    private final FakeOperator operator = new FakeOperator(
            api, Pools.NONE, new Topology(Map.of("n1", node("n1", Set.of())), List.of(), _ -> List.of()));
    private final Map<String, LanLease> leases = new TreeMap<>();
    private final Set<String> released = new TreeSet<>();
    private List<Pool> pools = List.of();
    private Prefixes prefixes = Prefixes.NONE;
    private boolean serverRuns = true;
    private int nextOffer = 100;

    private static NodeFacts node(String name, Set<String> deprecated, String... prefixes) {
        List<Subnet> own =
                Stream.of(prefixes).map(prefix -> Subnet.parse(prefix + "9/64")).toList();
        return new NodeFacts(
                name,
                Map.of(),
                false,
                List.of(new Link("eth0", new Mac(2), own, true)),
                NodeFacts.Health.RESPONSIVE,
                Fitness.FIT,
                NodeBgp.NONE,
                deprecated);
    }

    private void pools(String... specs) {
        pools = IntStream.range(0, specs.length)
                .mapToObj(n -> Pool.parse(
                        "p" + n,
                        Map.of(),
                        new KubernetesSerialization()
                                .unmarshal("---\n{conflictCheck: false, " + specs[n] + "}", PoolSpec.class)))
                .toList();
    }

    private void nodesHold(String... held) {
        prefixes = prefixes.follow(List.of(node("n1", Set.of(), held)), List.of());
    }

    private void settle() {
        for (int round = 0; round < 12; round++) {
            LanLeases all = LanLeases.of(leases.values());
            operator.pools = Pools.of(
                    pools.stream().map(pool -> pool.on(prefixes, all, "uid")).toList(), all);
            operator.settle(() -> {});
            for (String service : Stream.concat(leases.keySet().stream(), api.services.keySet().stream())
                    .distinct()
                    .toList()) {
                if (tend(service)) {
                    break;
                }
            }
            leases.replaceAll((_, lease) -> speak(lease));
        }
    }

    /** Returns whether it made a lease, after which the pools must be counted again. */
    private boolean tend(String service) {
        LeasePlan plan = new LeasePlan(
                api.services.get(service).loadBalancer ? operator.wishes.get(service) : null,
                operator.ledger,
                operator.view());
        LanLease known = leases.get(service);
        leases.compute(
                service,
                (_, _) -> (known == null ? plan.create() : plan.update(known))
                        .map(spec -> LanLease.of("1", Map.of(), spec, known == null ? null : known.status()))
                        .orElse(null));
        return known == null && leases.containsKey(service);
    }

    private LanLease speak(LanLease lease) {
        DhcpLeaseSpec.Verdict verdict = lease.spec().verdict();
        if (lease.spec().release()) {
            released.add(lease.owner().service());
            return with(lease, State.Released, lease.granted(), null);
        }
        if (!serverRuns || lease.isIn(State.Bound)) {
            return lease;
        }
        if (verdict != null
                && verdict.address().equals(String.valueOf(lease.offer()))
                && verdict.answer() == DhcpLeaseSpec.Answer.Take) {
            return with(lease, State.Bound, lease.offer(), null);
        }
        String wish = lease.spec().wish();
        return lease.offer() != null
                        && (verdict == null
                                || !verdict.address().equals(lease.offer().toString()))
                ? lease
                : with(
                        lease,
                        State.Offered,
                        lease.granted(),
                        wish != null && wish.startsWith("192.0.2.") ? wish : "192.0.2." + nextOffer++);
    }

    private static LanLease with(LanLease lease, State state, Ip granted, String offer) {
        DhcpLeaseStatus.Grant grant = granted == null
                ? null
                : new DhcpLeaseStatus.Grant(granted.toString(), "192.0.2.1", "", "", "", "", "noon");
        return LanLease.of(
                "1",
                Map.of(),
                lease.spec(),
                new DhcpLeaseStatus(
                        "n1",
                        "eth0",
                        state,
                        grant,
                        state == State.Asking ? DhcpLeaseStatus.Loss.Expired : null,
                        offer,
                        null,
                        List.of(),
                        null));
    }

    private String create(String name, Consumer<FakeApi.Stored> setUp) {
        api.create(name, setUp);
        return outcome(name);
    }

    private String annotate(String name, Map<String, String> annotations) {
        api.edit("default/" + name, service -> service.annotations = annotations);
        return outcome(name);
    }

    private String outcome(String name) {
        settle();
        FakeApi.Stored service = api.services.get("default/" + name);
        return service.assigned.reason()
                + service.addresses.stream().map(address -> " " + address).collect(joining());
    }

    @Test
    void aPoolsOwnRangeComesFirstThenLeasesUpToItsLimitThenTheNextPool() {
        pools("addresses: [192.0.2.5], dhcp: {maxLeases: 1}");
        assertThat(create("a", _ -> {})).isEqualTo("Assigned 192.0.2.5");
        assertThat(create("b", _ -> {})).isEqualTo("Assigned 192.0.2.100");
        assertThat(create("c", _ -> {})).isEqualTo("LeaseLimitReached");
        pools("addresses: [192.0.2.5], dhcp: {maxLeases: 1}", "addresses: [192.0.2.6]");
        assertThat(outcome("c")).isEqualTo("Assigned 192.0.2.6");
    }

    @Test
    void servicesThatWaitTogetherUnderOneKeyShareOneLeaseUnlessTheirPortsClash() {
        pools("dhcp: {}");
        serverRuns = false;
        for (String name : List.of("a80", "b81", "c80")) {
            assertThat(create(name, service -> {
                        service.annotations = Map.of(Names.SHARING_KEY, "k");
                        service.ports = List.of("TCP/" + name.substring(1));
                    }))
                    .isEqualTo("AwaitingLease");
        }
        serverRuns = true;
        assertThat(List.of(outcome("a80"), outcome("b81"), outcome("c80")))
                .containsExactly("Assigned 192.0.2.100", "Assigned 192.0.2.100", "Assigned 192.0.2.101");
        api.edit("default/a80", service -> service.loadBalancer = false);
        settle();
        assertThat(released).isEmpty();
        api.edit("default/b81", service -> service.loadBalancer = false);
        settle();
        assertThat(released).containsExactly("default/a80");
        assertThat(leases).containsOnlyKeys("default/c80");
    }

    @Test
    void aWishMovesTheServiceOnlyIfItNamesAnotherAddressAndASlipCostsNothing() {
        pools("dhcp: {}");
        create("a", _ -> {});
        assertThat(annotate("a", Map.of(Names.ADDRESSES, "192.0.2.100"))).isEqualTo("Assigned 192.0.2.100");
        assertThat(annotate("a", Map.of(Names.ADDRESSES, "192.0.2.x"))).isEqualTo("InvalidAddress 192.0.2.100");
        assertThat(annotate("a", Map.of(Names.HOSTNAME, " Photos "))).isEqualTo("Assigned 192.0.2.100");
        assertThat(annotate("a", Map.of(Names.HOSTNAME, "my photos"))).isEqualTo("AssignedWithWarnings 192.0.2.100");
        assertThat(leases.get("default/a").spec().hostname()).isEqualTo("photos");
        assertThat(released).isEmpty();
        assertThat(annotate("a", Map.of(Names.ADDRESSES, "192.0.2.7"))).isEqualTo("Assigned 192.0.2.7");
        assertThat(annotate("a", Map.of(Names.ADDRESSES, "203.0.113.7"))).isEqualTo("AssignedWithWarnings 192.0.2.101");
    }

    @Test
    void anAddressOutlastsItsPoolButNotItsLease() {
        pools("dhcp: {}");
        create("a", _ -> {});
        pools();
        assertThat(outcome("a")).isEqualTo("AssignedOutsidePools 192.0.2.100");
        pools("dhcp: {}");
        serverRuns = false;
        leases.replaceAll((_, lease) -> with(lease, State.Asking, lease.granted(), null));
        assertThat(outcome("a")).isEqualTo("LeaseLost");
        serverRuns = true;
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.101");
        serverRuns = false;
        leases.clear();
        assertThat(outcome("a")).isEqualTo("AwaitingLease");
    }

    @Test
    void aFixedRangeCanTakeALeasedAddressOver() {
        pools("dhcp: {}");
        create("a", _ -> {});
        pools("addresses: [192.0.2.100]");
        leases.replaceAll((_, lease) -> with(lease, State.Asking, lease.granted(), null));
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.100");
        assertThat(leases).isEmpty();
    }

    @Test
    void suffixesAreKeptThroughANewPrefixAndThroughATimeWithNone() {
        pools("ipv6Suffixes: ['::100-::102']");
        Consumer<FakeApi.Stored> ipv6 = service -> service.families = List.of(Family.IPv6);
        assertThat(create("m", ipv6)).isEqualTo("NoIpv6Prefix");
        nodesHold(A);
        assertThat(outcome("m")).isEqualTo("Assigned 2001:db8:a::100");
        assertThat(create("n", ipv6.andThen(service -> service.annotations = Map.of(Names.ADDRESSES, "::102"))))
                .isEqualTo("Assigned 2001:db8:a::102");
        nodesHold(A, B);
        assertThat(outcome("m")).isEqualTo("Assigned 2001:db8:b::100 2001:db8:a::100");
        assertThat(outcome("n")).isEqualTo("Assigned 2001:db8:b::102 2001:db8:a::102");
        nodesHold();
        assertThat(outcome("m")).isEqualTo("AssignedOutsidePools 2001:db8:b::100");
        api.create("early", ipv6);
        nodesHold(A);
        assertThat(List.of(outcome("early"), outcome("m"), outcome("n")))
                .containsExactly("Assigned 2001:db8:a::101", "Assigned 2001:db8:a::100", "Assigned 2001:db8:a::102");
    }

    @Test
    void thePrefixThatMostNodesPreferIsCurrent() {
        nodesHold(B, "fd00::");
        assertThat(prefixes.follow(List.of(), List.of())).isEqualTo(prefixes);
        assertThat(prefixes.follow(List.of(node("n1", Set.of(), B), node("stale", Set.of(), A, B)), List.of())
                        .current())
                .hasToString(B + "/64");
        assertThat(prefixes.follow(List.of(node("n1", Set.of(A + "/64"), A, B)), List.of())
                        .current())
                .hasToString(B + "/64");
        assertThat(prefixes.held()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ipv6Suffixes: ['2001:db8::1']",
                "ipv6Suffixes: ['::/120']",
                "ipv6Suffixes: ['0.0.0.5']",
                "dhcp: {server: router}",
                "dhcp: {server: '::1'}"
            })
    void aPoolThatCannotBeReadSaysSo(String spec) {
        pools(spec);
        assertThat(create("a", _ -> {})).isEqualTo("PoolInvalid");
    }
}
