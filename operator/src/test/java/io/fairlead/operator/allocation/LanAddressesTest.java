package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.WaysBack;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.InventedMac;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.dhcp.DhcpLeasePlan;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.PoolReport;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.pools.Prefixes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Allocation from DHCP pools and IPv6 suffixes, with a speaker and a server that answer at once. */
class LanAddressesTest {
    private static final String A = "2001:db8:a::";
    private static final String B = "2001:db8:b::";

    private final FakeApi api = new FakeApi();
    private final FakeOperator operator =
            new FakeOperator(api, Pools.NONE, TestFacts.topology(List.of(node("n1", Set.of()))));
    private final Map<String, DhcpLeaseFacts> leases = new TreeMap<>();
    private final Set<String> released = new TreeSet<>();
    private List<Pool> pools = List.of();
    private Prefixes prefixes = Prefixes.NONE;
    private boolean serverRuns = true;
    private boolean crdIsStale;
    private int nextOffer = 100;
    private String expiry = "noon";

    private static NodeFacts node(String name, Set<String> deprecated, String... prefixes) {
        List<Subnet> own =
                Stream.of(prefixes).map(prefix -> Subnet.parse(prefix + "9/64")).toList();
        return new NodeFacts(
                name,
                Map.of(),
                false,
                List.of(new Link("eth0", new Mac(2), own, true, List.of())),
                WaysBack.DIRECT,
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
            publish();
            operator.settle(() -> {});
            for (String key : Stream.concat(leases.keySet().stream(), wishes().map(DhcpWish::lease))
                    .distinct()
                    .toList()) {
                tend(key);
                publish();
            }
            leases.replaceAll((_, lease) -> speak(lease));
        }
    }

    private void publish() {
        DhcpLeases all = DhcpLeases.of(leases.values());
        operator.pools = Pools.of(
                pools.stream().map(pool -> pool.on(prefixes, all, "uid")).toList(), all);
    }

    private Stream<DhcpWish> wishes() {
        return api.services.values().stream()
                .filter(service -> service.loadBalancer)
                .flatMap(service -> Stream.ofNullable(operator.wishes.get(service.key())));
    }

    private void tend(String key) {
        DhcpLeasePlan plan = new DhcpLeasePlan(
                key, wishes().filter(wish -> wish.lease().equals(key)).toList(), operator.ledger, operator.view());
        leases.compute(
                key,
                (_, known) -> Optional.ofNullable(known)
                        .flatMap(plan::update)
                        .map(spec -> DhcpLeaseFacts.of(key, "1", Map.of(), asStored(spec), known.status()))
                        .or(() -> plan.create()
                                .map(fresh -> DhcpLeaseFacts.of(key, "1", Map.of(), asStored(fresh), null)))
                        .orElse(null));
    }

    private DhcpLeaseSpec asStored(DhcpLeaseSpec spec) {
        KubernetesSerialization json = new KubernetesSerialization();
        return crdIsStale
                ? json.unmarshal(json.asJson(spec).replaceFirst(",\"identity\":\"[^\"]*\"", ""), DhcpLeaseSpec.class)
                : spec;
    }

    private DhcpLeaseFacts speak(DhcpLeaseFacts lease) {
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

    private DhcpLeaseFacts with(DhcpLeaseFacts lease, State state, Ip granted, String offer) {
        DhcpLeaseStatus.Grant grant = granted == null
                ? null
                : new DhcpLeaseStatus.Grant(granted.toString(), "192.0.2.1", "", "", "", "", expiry);
        return DhcpLeaseFacts.of(
                lease.key(),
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
        return outcomeOf(api.create(name, setUp).key());
    }

    private String annotate(String name, Map<String, String> annotations) {
        api.edit("default/" + name, service -> service.annotations = annotations);
        return outcome(name);
    }

    private String outcome(String name) {
        return outcomeOf("default/" + name);
    }

    private String outcomeOf(String key) {
        settle();
        FakeApi.Stored service = api.services.get(key);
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

    private static Consumer<FakeApi.Stored> sharing(String port, String... more) {
        return service -> {
            Map<String, String> annotations = new TreeMap<>(Map.of(Names.SHARING_KEY, "Pi-hole svc"));
            for (int at = 0; at < more.length; at += 2) {
                annotations.put(more[at], more[at + 1]);
            }
            service.annotations = annotations;
            service.ports = List.of("TCP/" + port);
        };
    }

    private DhcpLeaseFacts onlyLease() {
        assertThat(leases).hasSize(1);
        return leases.values().iterator().next();
    }

    private void deleteAll() {
        List.copyOf(api.services.keySet()).forEach(api::deleteService);
        settle();
        assertThat(leases).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'', true", "'', false", "203.0.113.7, true", "203.0.113.7, false", "192.0.2.7, true"})
    void oneKeyHasOneLeaseWithOneIdentityInAnyOrder(String wish, boolean together) {
        pools("dhcp: {}");
        Set<String> identities = new TreeSet<>();
        for (String order : List.of("a b c", "c b a", "b c a")) {
            for (String name : order.split(" ", -1)) {
                api.create(name, sharing(name, Names.ADDRESSES, wish));
                if (!together) {
                    settle();
                }
            }
            settle();
            assertThat(api.services.values())
                    .allSatisfy(service -> assertThat(service.addresses)
                            .containsExactly(onlyLease().granted()));
            identities.add(onlyLease().spec().mac() + " " + onlyLease().spec().hostname());
            deleteAll();
        }
        assertThat(identities).singleElement().asString().endsWith(" pi-hole-svc-default");
    }

    @Test
    void aSharedLeaseTakesItsNameFromAnyMemberAndMovesOnlyWhenAllAsk() {
        pools("dhcp: {}");
        create("a", sharing("1"));
        String mac = onlyLease().spec().mac();
        assertThat(create("b", sharing("2", Names.HOSTNAME, "dns", Names.ADDRESSES, "192.0.2.7")))
                .isEqualTo("AssignedWithWarnings 192.0.2.100");
        assertThat(onlyLease().spec().hostname()).isEqualTo("dns");
        assertThat(released).isEmpty();
        api.edit("default/a", sharing("1", Names.ADDRESSES, "192.0.2.7"));
        assertThat(List.of(outcome("a"), outcome("b"))).containsOnly("Assigned 192.0.2.7");
        assertThat(onlyLease().spec().mac()).isEqualTo(mac);
        assertThat(create("c", sharing("3", Names.ADDRESSES, "192.0.2.8"))).isEqualTo("Assigned 192.0.2.8");
        assertThat(create("d", sharing("4").andThen(service -> service.namespace = "other")))
                .isEqualTo("Assigned 192.0.2.101");
        assertThat(leases.values()).extracting(lease -> lease.spec().mac()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aSharedLeaseKeepsItsMacAndNameWhetherOrNotItsIdentityIsStored(boolean stale) {
        crdIsStale = stale;
        pools("dhcp: {}");
        assertThat(create("a", sharing("1"))).isEqualTo("Assigned 192.0.2.100");
        DhcpLeaseSpec first = onlyLease().spec();
        assertThat(first.owner().identity()).isEqualTo(stale ? null : "default/key:Pi-hole svc");

        assertThat(annotate("a", Map.of())).isEqualTo("Assigned 192.0.2.100");
        assertThat(onlyLease().spec().mac()).isEqualTo(first.mac());
        assertThat(onlyLease().spec().hostname()).isEqualTo(first.hostname());
        assertThat(released).isEmpty();
    }

    @Test
    void aLeaseWithNoStoredIdentityIsGivenTheOneOfItsMac() {
        crdIsStale = true;
        pools("dhcp: {}");
        create("a", sharing("1"));
        create("b", _ -> {});
        crdIsStale = false;
        settle();
        assertThat(leases.values())
                .extracting(lease -> lease.owner().identity())
                .containsExactly("default/key:Pi-hole svc", "default/b");
    }

    @Test
    void aSharedLeaseThatWasStoredUnderItsFirstServicesMacKeepsIt() {
        pools("dhcp: {}");
        String mac = InventedMac.of("uid", "default/a").toString();
        DhcpLeaseSpec stored = new DhcpLeaseSpec(
                new DhcpLeaseSpec.Owner("default/a", "p0", "Pi-hole svc", null),
                mac,
                "a-default",
                null,
                null,
                "n1",
                List.of(),
                new DhcpLeaseSpec.Verdict("192.0.2.50", DhcpLeaseSpec.Answer.Take, null, null),
                false);
        leases.put(
                "default/a",
                with(
                        DhcpLeaseFacts.of("default/a", "1", Map.of(), stored, null),
                        State.Bound,
                        Ip.parse("192.0.2.50"),
                        null));
        api.create("a", sharing("1"));
        assertThat(create("b", sharing("2"))).isEqualTo("Assigned 192.0.2.50");
        api.deleteService("default/a");
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.50");
        assertThat(onlyLease().spec())
                .usingRecursiveComparison()
                .ignoringFields("owner.identity")
                .isEqualTo(stored);
        assertThat(onlyLease().owner().identity()).isEqualTo("default/a");

        leases.replaceAll((_, lease) -> with(lease, State.Asking, lease.granted(), null));
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.100");
        api.edit("default/b", sharing("2", Names.ADDRESSES, "192.0.2.7"));
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.7");
        assertThat(onlyLease().spec().mac()).isEqualTo(mac);
    }

    @Test
    void anEditedKeyMovesNothing() {
        pools("dhcp: {}");
        create("a", sharing("1"));
        assertThat(annotate("a", Map.of(Names.SHARING_KEY, "other"))).isEqualTo("Assigned 192.0.2.100");
        assertThat(create("b", sharing("2"))).isEqualTo("Assigned 192.0.2.101");
        assertThat(annotate("a", Map.of())).isEqualTo("Assigned 192.0.2.100");
        assertThat(released).isEmpty();
    }

    @Test
    void aServiceThatReturnsWithoutItsKeyTakesNothingFromThoseThatShareTheLease() {
        pools("dhcp: {}");
        create("a", sharing("1"));
        create("b", sharing("2"));
        api.deleteService("default/a");
        settle();
        DhcpLeaseSpec shared = onlyLease().spec();
        assertThat(create("a", service -> service.annotations = Map.of(Names.ADDRESSES, "192.0.2.7")))
                .isEqualTo("Assigned 192.0.2.7");
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.100");
        assertThat(leases.get("default/a").spec()).isEqualTo(shared);
    }

    @ParameterizedTest
    @ValueSource(strings = {"WPAD", "isatap", "localhost", "n1", "photos", "web-default", "42"})
    void aNameThatIsNotTheServicesToTakeIsRefused(String name) {
        pools("dhcp: {}");
        operator.ledger.observeNodeAddresses(Map.of(Ip.parse("192.0.2.11"), "n1.example.org"));
        create("web", service -> service.annotations = Map.of(Names.HOSTNAME, "photos"));
        assertThat(create("a", service -> service.annotations = Map.of(Names.HOSTNAME, name)))
                .isEqualTo("AssignedWithWarnings 192.0.2.101");
        assertThat(leases.values()).extracting(lease -> lease.spec().hostname()).containsExactly("a-default", "photos");
    }

    @Test
    void aNameGoesToTheNextServiceOnceItIsFreeAndADefaultYieldsToItsHolder() {
        pools("dhcp: {}");
        Consumer<FakeApi.Stored> named = service -> service.annotations = Map.of(Names.HOSTNAME, "c-default");
        create("a", named);
        create("b", named);
        api.deleteService("default/a");
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.101");
        assertThat(create("c", _ -> {})).isEqualTo("Assigned 192.0.2.102");
        assertThat(leases.get("default/b").spec().hostname()).isEqualTo("c-default");
        assertThat(leases.get("default/c").spec().hostname()).matches("c-default-[0-9a-f]{8}");
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0, ''", "'', 0.0.0.0", "'', '0.0.0.0, ::'", "0.0.0.0, 192.0.2.100"})
    void theUnspecifiedAddressAsksForAnyLease(String field, String annotation) {
        pools("addresses: [192.0.2.5], dhcp: {}");
        assertThat(create("a", service -> {
                    service.loadBalancerIP = field;
                    service.annotations = Map.of(Names.ADDRESSES, annotation);
                }))
                .isEqualTo("Assigned 192.0.2.100");
    }

    @Test
    void aPoolThatStopsLeasingNoLongerCoversOrCountsItsLeases() {
        pools("dhcp: {}");
        create("a", _ -> {});
        create("b", _ -> {});
        pools("addresses: [192.0.2.101-192.0.2.102]");
        assertThat(List.of(outcome("a"), outcome("b")))
                .containsExactly("AssignedOutsidePools 192.0.2.100", "Assigned 192.0.2.101");
        assertThat(leases).containsOnlyKeys("default/a");
        assertThat(PoolReport.of(operator.pools.all().getFirst(), operator.ledger)
                        .ipv4())
                .isEqualTo(new AddressSource.Count(1, 1));
        assertThat(annotate("a", Map.of(Names.POOL, "p0"))).startsWith("Assigned 192.0.2.102");
    }

    @Test
    void aServiceThatMovesToAnotherPoolLeavesASharedLeaseToTheOthers() {
        pools("dhcp: {}", "dhcp: {}");
        create("a", sharing("1"));
        create("b", sharing("2"));
        api.edit("default/a", sharing("1", Names.POOL, "p1"));
        assertThat(List.of(outcome("a").substring(0, 20), outcome("b")))
                .containsExactly("Assigned 192.0.2.101", "Assigned 192.0.2.100");
        create("c", _ -> {});
        String mac = leases.get("default/c").spec().mac();
        assertThat(annotate("c", Map.of(Names.POOL, "p1"))).isEqualTo("Assigned 192.0.2.103");
        assertThat(leases.get("default/c").spec().mac()).isEqualTo(mac);
        assertThat(released).containsExactly("default/c");
    }

    @Test
    void aRenewalDoesNotRewriteTheService() {
        pools("dhcp: {}");
        create("a", _ -> {});
        long version = api.services.get("default/a").version;
        expiry = "midnight";
        leases.replaceAll((_, lease) -> with(lease, State.Bound, lease.granted(), null));
        settle();
        assertThat(api.services.get("default/a").version).isEqualTo(version);
    }

    @Test
    void aServiceThatHasLostOnlyItsLeasedFamilySaysSo() {
        pools("dhcp: {}, addresses: ['2001:db8::1']");
        create("a", service -> {
            service.families = List.of(Family.IPv4, Family.IPv6);
            service.needsEveryFamily = false;
        });
        serverRuns = false;
        leases.replaceAll((_, lease) -> with(lease, State.Asking, lease.granted(), null));
        assertThat(outcome("a")).isEqualTo("LeaseLost 2001:db8::1");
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

    @Test
    void aPrefixThatHasComeBackStaysCurrentWhenTheSpeakersForgetWhy() {
        nodesHold(A);
        prefixes = prefixes.follow(List.of(node("n1", Set.of(), A, B), node("late", Set.of(), A)), List.of());
        nodesHold(A, B);
        assertThat(prefixes.current()).hasToString(B + "/64");
        prefixes = prefixes.follow(List.of(node("n1", Set.of(B + "/64"), A, B)), List.of());
        nodesHold(A, B);
        assertThat(prefixes.current()).hasToString(A + "/64");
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

    @Test
    void noAggregateCoversAnAddressThatTheServerLends() {
        operator.aggregate(24);
        pools("addresses: [192.0.2.96/30], dhcp: {}");
        assertThat(create("fixed", _ -> {})).isEqualTo("Assigned 192.0.2.96");
        assertThat(create("leased", service -> service.annotations = Map.of(Names.ADDRESSES, "0.0.0.0")))
                .isEqualTo("Assigned 192.0.2.100");
        assertThat(operator.routes()).containsExactlyInAnyOrder("192.0.2.96/30", "192.0.2.100/32");

        serverRuns = false;
        leases.replaceAll((_, lease) -> with(lease, State.Asking, lease.granted(), null));
        assertThat(outcome("leased")).isEqualTo("LeaseLost");
        assertThat(operator.routes()).containsExactly("192.0.2.96/30");
    }
}
