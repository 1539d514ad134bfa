package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.Reservations;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.PoolReport;
import io.fairlead.operator.pools.Pools;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocatorTest {
    private static final List<Family> DUAL = List.of(Family.IPv4, Family.IPv6);
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final FakeApi api = new FakeApi();
    private final Map<Ip, String> strangers = new HashMap<>();
    private boolean speakerReports = true;
    private FakeOperator operator = new FakeOperator(api, Pools.NONE, TestFacts.NO_NODES);

    /** Each pool is "name: spec", with the spec in YAML. */
    private void pools(String... pools) {
        operator.pools = Pools.of(Stream.of(pools)
                .map(pool -> pool.split(": ", 2))
                .map(parts -> Pool.parse(parts[0], Map.of(), YAML.unmarshal("---\n{" + parts[1] + "}", PoolSpec.class)))
                .toList());
        settle();
    }

    private void settle() {
        operator.settle(() -> List.copyOf(api.claims.values()).stream()
                .filter(claim -> speakerReports && claim.spec().placement().reporter() != null)
                .forEach(claim -> {
                    String mac = strangers.get(claim.address());
                    ClaimStatus status = new ClaimStatus(
                            "n1",
                            "eth0",
                            claim.spec().placement().term(),
                            mac == null ? ClaimStatus.State.Announced : ClaimStatus.State.Blocked,
                            mac,
                            null,
                            List.of());
                    if (!status.equals(claim.status())) {
                        api.put(claim.address(), claim.spec(), status);
                    }
                }));
    }

    private void restart() {
        operator = new FakeOperator(api, operator.pools, operator.topology);
        settle();
    }

    private String create(String name, String... annotations) {
        return create(name, service -> service.annotations = pairs(annotations));
    }

    private String create(String name, Consumer<FakeApi.Stored> setUp) {
        api.create(name, setUp);
        return outcome(name);
    }

    private String edit(String name, Consumer<FakeApi.Stored> change) {
        api.edit("default/" + name, change);
        return outcome(name);
    }

    private String outcome(String name) {
        settle();
        FakeApi.Stored service = api.services.get(keyOf(name));
        return (service.assigned == null ? "undecided" : service.assigned.reason())
                + service.addresses.stream().map(address -> " " + address).collect(joining());
    }

    private static String keyOf(String name) {
        return name.contains("/") ? name : "default/" + name;
    }

    private static Map<String, String> pairs(String... texts) {
        return IntStream.range(0, texts.length / 2).boxed().collect(toMap(i -> texts[2 * i], i -> texts[2 * i + 1]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fairlead.io/addresses                | ' 192.0.2.5 '             | Assigned 192.0.2.5
            fairlead.io/addresses                | 192.0.2.5/32,             | Assigned 192.0.2.5
            metallb.io/loadBalancerIPs           | 192.0.2.5                 | Assigned 192.0.2.5
            metallb.universe.tf/loadBalancerIPs  | 192.0.2.5                 | Assigned 192.0.2.5
            fairlead.io/addresses                | ''                        | Assigned 192.0.2.2
            fairlead.io/addresses                | 192.0.2.1                 | AddressInUse
            fairlead.io/addresses                | 192.0.2.9                 | AddressInUse
            fairlead.io/addresses                | 203.0.113.1               | AddressOutsidePools
            fairlead.io/addresses                | 192.0.2.300               | InvalidAddress
            fairlead.io/addresses                | 192.0.2.0/24              | InvalidAddress
            fairlead.io/addresses                | 192.0.2.5,192.0.2.6       | InvalidAddress
            fairlead.io/addresses                | 2001:db8::1               | FamilyUnavailable
            fairlead.io/addresses                | 198.51.100.20             | PoolNotAllowed
            fairlead.io/addresses                | 198.51.100.1              | Assigned 198.51.100.1
            fairlead.io/pool                     | ' Manual '                | Assigned 198.51.100.1
            metallb.io/address-pool              | manual                    | Assigned 198.51.100.1
            fairlead.io/pool                     | missing                   | PoolNotFound
            fairlead.io/pool                     | reversed                  | PoolInvalid
            fairlead.io/pool                     | private                   | PoolNotAllowed
            fairlead.io/pool                     | six                       | FamilyUnavailable
            """)
    void eachRequestGetsItsAddressOrItsOwnReason(String annotation, String value, String expected) {
        operator.ledger.observeNodeAddresses(Map.of(Ip.parse("192.0.2.9"), "n1"));
        pools(
                "main: addresses: [192.0.2.1-192.0.2.9]",
                "manual: addresses: [198.51.100.1], autoAssign: false",
                "reversed: addresses: [192.0.2.66-192.0.2.65]",
                "six: addresses: ['2001:db8::/64']",
                "private: addresses: [198.51.100.20], serviceAllocation: {namespaceSelectors: [{matchLabels: {team: x}}]}");
        create("first");
        assertThat(create("second", annotation, value)).isEqualTo(expected);
    }

    @Test
    void anOverlongAnnotationIsRefusedAndLosesNothing() {
        pools("p: addresses: [192.0.2.1]");
        create("a");
        assertThat(edit("a", service -> service.annotations = pairs(Names.POOL, "x".repeat(254))))
                .isEqualTo("InvalidAnnotation 192.0.2.1");
    }

    @Test
    void loadBalancerIpIsARequestTooButMustNotContradictTheAnnotation() {
        pools("p: addresses: [192.0.2.0/28]");
        assertThat(create("a", service -> service.loadBalancerIP = "192.0.2.7")).isEqualTo("Assigned 192.0.2.7");
        assertThat(edit("a", service -> service.annotations = pairs(Names.ADDRESSES, "192.0.2.8")))
                .isEqualTo("InvalidAddress 192.0.2.7");
        assertThat(edit("a", service -> service.loadBalancerIP = null)).isEqualTo("Assigned 192.0.2.8");
        assertThat(api.claims.keySet()).containsExactly(Ip.parse("192.0.2.8"));
    }

    @Test
    void anAnnotationCannotPassAnInheritedAddressOffAsFairleads() {
        pools("p: addresses: [192.0.2.1]");
        create("a", service -> {
            service.addresses = List.of(Ip.parse("203.0.113.1"));
            service.annotations = pairs(Names.ADDRESSES, "Assigned 203.0.113.1 x");
        });

        assertThat(outcome("a")).isEqualTo("InvalidAddress 203.0.113.1");
        assertThat(api.claims).isEmpty();
    }

    @Test
    void aServiceThatArrivesDuringAnotherSharersWriteWaitsWithoutALockAndJoinsIt() {
        pools("p: addresses: [192.0.2.0/28]");
        api.create("a", service -> service.annotations = pairs(Names.SHARING_KEY, "k"));
        api.create("b", service -> {
            service.annotations = pairs(Names.SHARING_KEY, "k");
            service.ports = List.of("UDP/80");
        });
        operator.catchUp();
        api.interlude = () -> {
            api.interlude = () -> {};
            assertThat(CompletableFuture.runAsync(() -> operator.reconcile("default/b")))
                    .succeedsWithin(Duration.ofSeconds(30));
        };

        operator.reconcile("default/a");

        assertThat(outcome("b")).startsWith("Assigned").isEqualTo(outcome("a"));
    }

    @Test
    void twoSpellingsAreOneAddress() {
        pools("p: addresses: ['2001:db8::/64']");
        for (String[] row :
                new String[][] {{"2001:db8::000a", "Assigned 2001:db8::a"}, {"2001:DB8::A", "AddressInUse"}}) {
            assertThat(create(row[1].substring(0, 2), service -> {
                        service.families = List.of(Family.IPv6);
                        service.annotations = pairs(Names.ADDRESSES, row[0]);
                    }))
                    .isEqualTo(row[1]);
        }
    }

    @Test
    void aWaitingServiceNeverDisplacesAHolderAndGetsTheNextFreeAddress() {
        assertThat(create("y")).isEqualTo("NoPool");
        pools("p: addresses: [192.0.2.10-192.0.2.11]");
        create("z");
        assertThat(create("a")).isEqualTo("PoolExhausted");
        long version = api.version;
        restart();
        assertThat(api.version).isEqualTo(version);
        api.deleteService("default/z");
        restart();
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.11");
    }

    @Test
    void aReleasedAddressIsReusedLastExceptByItsOwnName() {
        pools("p: addresses: [192.0.2.1-192.0.2.4]");
        create("a");
        create("b");
        api.deleteService("default/a");
        api.deleteService("default/b");
        assertThat(create("c")).isEqualTo("Assigned 192.0.2.3");
        assertThat(create("b")).isEqualTo("Assigned 192.0.2.2");
        assertThat(create("d")).isEqualTo("Assigned 192.0.2.4");
        assertThat(create("e")).isEqualTo("Assigned 192.0.2.1");
    }

    @Test
    void poolEditsTakeNoAddress() {
        pools("p: addresses: [192.0.2.120-192.0.2.127]");
        create("a", Names.POOL, "p");
        pools("p: addresses: [192.0.2.117-192.0.2.127]");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.120");
        pools("renamed: addresses: [192.0.2.120]", "p: addresses: [192.0.2.1]");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.120");
        pools("p: addresses: [192.0.2.1]");
        assertThat(outcome("a")).isEqualTo("AssignedOutsidePools 192.0.2.120");
        pools();
        api.deleteClaim(Ip.parse("192.0.2.120"));
        restart();
        assertThat(outcome("a")).isEqualTo("AssignedOutsidePools 192.0.2.120");
        assertThat(api.claims).containsOnlyKeys(Ip.parse("192.0.2.120"));
    }

    @Test
    void poolsAreTriedByPriorityThenRestrictedThenOpen() {
        pools(
                "a-open: addresses: [192.0.2.4]",
                "b-unset: addresses: [192.0.2.3], serviceAllocation: {namespaces: [default]}",
                "c-ten: addresses: [192.0.2.2], serviceAllocation: {priority: 10}",
                "d-one: addresses: [192.0.2.1], serviceAllocation: {priority: 1}",
                "e-labelled: addresses: [192.0.2.9], serviceAllocation: {priority: 1, serviceSelectors: [{matchLabels: {tier: gold}}]}");
        assertThat(Stream.of("w", "x", "y", "z", "zz").map(this::create))
                .containsExactly(
                        "Assigned 192.0.2.1",
                        "Assigned 192.0.2.2",
                        "Assigned 192.0.2.3",
                        "Assigned 192.0.2.4",
                        "PoolExhausted");
        assertThat(edit("zz", service -> service.labels = pairs("tier", "gold")))
                .isEqualTo("Assigned 192.0.2.9");
    }

    @Test
    void aGrantWaitsForTheLabelsOfANewNamespace() {
        pools(
                "open: addresses: [192.0.2.1], shareAcrossNamespaces: true",
                "team: addresses: [192.0.2.2], serviceAllocation: {namespaceSelectors: [{matchLabels: {team: x}}]}");
        operator.namespaceLabels = null;
        assertThat(create("a")).isEqualTo("undecided");
        operator.namespaceLabels = pairs("team", "x");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.2");
    }

    @Test
    void buggyAndNodeAddressesAreSkippedAndNotCountedAsFree() {
        operator.ledger.observeNodeAddresses(Map.of(Ip.parse("10.0.1.1"), "n1"));
        pools("p: addresses: [10.0.0.254-10.0.1.3, 10.0.1.2], avoidBuggyIPs: true");
        assertThat(Stream.of("a", "b").map(this::create)).containsExactly("Assigned 10.0.0.254", "Assigned 10.0.1.2");
        assertThat(PoolReport.of(operator.pools.all().getFirst(), operator.ledger)
                        .ipv4())
                .isEqualTo(new AddressSource.Count(2, 1));
    }

    @Test
    void changingTheFamilyPolicyKeepsTheFirstAddress() {
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        assertThat(create("require", service -> service.families = DUAL)).isEqualTo("FamilyUnavailable");
        assertThat(create("prefer", service -> {
                    service.families = DUAL;
                    service.needsEveryFamily = false;
                }))
                .isEqualTo("Assigned 192.0.2.1");
        assertThat(edit("prefer", service -> service.needsEveryFamily = true)).isEqualTo("FamilyUnavailable 192.0.2.1");
        pools("p: addresses: [192.0.2.1-192.0.2.9, '2001:db8::1-2001:db8::9']");
        assertThat(outcome("prefer")).isEqualTo("Assigned 192.0.2.1 2001:db8::1");
        assertThat(outcome("require")).isEqualTo("Assigned 192.0.2.2 2001:db8::2");
        assertThat(edit("prefer", service -> service.families = List.of(Family.IPv4)))
                .isEqualTo("Assigned 192.0.2.1");
        assertThat(api.claims).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "k, UDP/80, , Assigned 192.0.2.1",
        "k, TCP/80, , PortConflict",
        "other, UDP/80, , AddressInUse",
        "k, UDP/80, web, TrafficPolicyConflict"
    })
    void sharingNeedsTheKeyOtherPortsAndTheSamePolicy(String key, String port, String localTo, String expected) {
        pools("p: addresses: [192.0.2.0/24], avoidBuggyIPs: true");
        create("a", "metallb.universe.tf/allow-shared-ip", "k");
        assertThat(create("b", service -> {
                    service.annotations = pairs(Names.SHARING_KEY, key, Names.ADDRESSES, "192.0.2.1");
                    service.ports = List.of(port);
                    service.localTo = localTo;
                }))
                .isEqualTo(expected);
    }

    private String createIn(String namespace, String name, String port, String... annotations) {
        api.create(name, service -> {
            service.namespace = namespace;
            service.ports = List.of("TCP/" + port);
            service.annotations = pairs(annotations);
        });
        return outcome(namespace + "/" + name);
    }

    private List<String> notices() {
        return operator.notices.stream()
                .map(notice -> notice.about().key() + " " + notice.reason())
                .distinct()
                .toList();
    }

    private String message(String name) {
        return api.services.get(keyOf(name)).assigned.message();
    }

    @Test
    void theFirstOwnerKeepsASharedAddressInAClashAndBothHearOfEachJoin() {
        pools("p: addresses: [192.0.2.1-192.0.2.9], shareAcrossNamespaces: true");
        create("shop", Names.SHARING_KEY, "web");
        assertThat(createIn("other", "late", "443", Names.SHARING_KEY, "web")).isEqualTo("Assigned 192.0.2.1");
        assertThat(notices()).containsExactly("other/late AddressShared", "default/shop AddressShared");

        assertThat(edit("shop", service -> service.ports = List.of("TCP/80", "TCP/443")))
                .isEqualTo("Assigned 192.0.2.1");
        assertThat(outcome("other/late")).isEqualTo("Assigned 192.0.2.2");
        assertThat(notices()).endsWith("other/late AddressYielded");
    }

    @Test
    void ofTwoThatJoinedLaterTheOneThatCausesAClashLeaves() {
        pools("p: addresses: [192.0.2.1-192.0.2.9], shareAcrossNamespaces: true");
        create("shop", Names.SHARING_KEY, "web");
        createIn("default", "second", "81", Names.SHARING_KEY, "web");
        createIn("other", "third", "82", Names.SHARING_KEY, "web");

        assertThat(edit("second", service -> service.ports = List.of("TCP/82"))).isEqualTo("Assigned 192.0.2.2");
        assertThat(outcome("other/third")).isEqualTo("Assigned 192.0.2.1");
    }

    @Test
    void anotherNamespaceJoinsOnlyWhereThePoolAllowsItAndThoseThatShareLoseNothing() {
        pools("p: addresses: [192.0.2.1-192.0.2.9], shareAcrossNamespaces: true");
        create("shop", Names.SHARING_KEY, "web");
        createIn("early", "a", "81", Names.SHARING_KEY, "web");
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        restart();

        assertThat(outcome("early/a")).isEqualTo("Assigned 192.0.2.1");
        assertThat(createIn("late", "b", "82", Names.SHARING_KEY, "web")).isEqualTo("Assigned 192.0.2.2");
        assertThat(createIn("late", "c", "83", Names.SHARING_KEY, "web")).isEqualTo("Assigned 192.0.2.2");
        assertThat(createIn("late", "d", "84", Names.SHARING_KEY, "web", Names.ADDRESSES, "192.0.2.1"))
                .isEqualTo("AddressInUse");
        assertThat(message("late/d")).contains("shareAcrossNamespaces");
        assertThat(createIn("default", "e", "85", Names.SHARING_KEY, "web")).isEqualTo("Assigned 192.0.2.1");
    }

    @Test
    void aJoinerHonoursItsOwnPoolsPriority() {
        pools(
                "open: addresses: [192.0.2.1]",
                "team: addresses: [192.0.2.9], serviceAllocation: {priority: 1, namespaces: [team]}");
        create("shop", Names.SHARING_KEY, "web");

        assertThat(createIn("team", "a", "443", Names.SHARING_KEY, "web")).isEqualTo("Assigned 192.0.2.9");
    }

    @Test
    void aReleasedAddressIsKeptFromOtherNamespacesEvenAcrossARestart() {
        pools("p: addresses: [192.0.2.5]");
        create("shop", Names.ADDRESSES, "192.0.2.5");
        createIn("other", "pinned", "80", Names.ADDRESSES, "192.0.2.5");
        createIn("other", "any", "80");
        api.deleteService("default/shop");
        settle();
        restart();

        assertThat(outcome("other/pinned")).isEqualTo("AddressReserved");
        assertThat(outcome("other/any")).isEqualTo("PoolExhausted");
        assertThat(message("other/any")).contains("default/shop comes back");
        assertThat(create("shop")).isEqualTo("Assigned 192.0.2.5");
        api.deleteService("default/shop");
        assertThat(create("renamed", Names.ADDRESSES, "192.0.2.5")).isEqualTo("Assigned 192.0.2.5");

        api.deleteService("default/renamed");
        api.deleteService("other/any");
        settle();
        api.deleteClaim(Ip.parse("192.0.2.5"));
        assertThat(outcome("other/pinned")).isEqualTo("Assigned 192.0.2.5");
    }

    @Test
    void aReservationEndsFiveMinutesAfterItWasFirstSeen() {
        pools("p: addresses: [192.0.2.5]");
        create("shop");
        api.deleteService("default/shop");
        settle();
        List<Claim> kept = operator.ledger.reservations();
        Reservations reservations = new Reservations();

        assertThat(reservations.expired(kept, 1_000)).isEmpty();
        assertThat(reservations.expired(kept, 300_999)).isEmpty();
        assertThat(reservations.expired(kept, 301_000)).hasSize(1);
    }

    @Test
    void anAddressInAnyServicesExternalIpsIsNotGivenOut() {
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        create("inner", service -> {
            service.loadBalancer = false;
            service.externalIps = List.of(Ip.parse("192.0.2.1"), Ip.parse("192.0.2.2"));
        });

        assertThat(create("a")).isEqualTo("Assigned 192.0.2.3");
        assertThat(create("b", Names.ADDRESSES, "192.0.2.1")).isEqualTo("AddressInUse");
        assertThat(message("b")).contains("default/inner has 192.0.2.1 in spec.externalIPs");
        api.deleteService("default/inner");
        assertThat(outcome("b")).isEqualTo("Assigned 192.0.2.1");
    }

    @Test
    void askingInTheWrongWayIsSaid() {
        pools("p: addresses: [192.0.2.1-192.0.2.9]");

        assertThat(create("short", "fairlead.io/address", "192.0.2.5")).isEqualTo("AssignedWithWarnings 192.0.2.1");
        assertThat(create("external", service -> service.externalIps = List.of(Ip.parse("192.0.2.7"))))
                .isEqualTo("AssignedWithWarnings 192.0.2.2");
        assertThat(Stream.of("short", "external").map(this::message)).allMatch(said -> said.contains(Names.ADDRESSES));
        assertThat(edit("external", service -> service.annotations = pairs(Names.ADDRESSES, "192.0.2.7")))
                .isEqualTo("Assigned 192.0.2.7");
    }

    @Test
    void aPoolThatIsANodesOwnAddressSaysWhoseItIs() {
        operator.ledger.observeNodeAddresses(Map.of(Ip.parse("192.0.2.9"), "n1"));
        pools("p: addresses: [192.0.2.9]");

        assertThat(create("a")).isEqualTo("PoolExhausted");
        assertThat(message("a")).contains("192.0.2.9 is node n1's own address").doesNotContain("delete");
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1", "192.0.2.2"})
    void aPinThatContradictsTheNamedPoolIsNamed(String firstPool) {
        pools("p: addresses: [192.0.2.1]");
        create("a", Names.ADDRESSES, "192.0.2.1");
        pools("p: addresses: [" + firstPool + "]", "q: addresses: [192.0.2.9]");

        assertThat(edit("a", service -> service.annotations = pairs(Names.ADDRESSES, "192.0.2.1", Names.POOL, "q")))
                .isEqualTo("AddressOutsidePools 192.0.2.1");
        assertThat(message("a")).contains("pinned to 192.0.2.1");
    }

    @Test
    void addressesInStatusesAreAdoptedBeforeAnythingIsGranted() {
        operator.ledger.observeNodeAddresses(Map.of(Ip.parse("192.0.2.3"), "n1"));
        create("a-new");
        create("b-metallb", service -> service.addresses = List.of(Ip.parse("192.0.2.1")));
        create("c-k3s", service -> service.addresses = List.of(Ip.parse("192.0.2.3")));
        create("d-stale", service -> service.addresses = List.of(Ip.parse("203.0.113.1")));
        create("e-unmigrated", service -> {
            service.addresses = List.of(Ip.parse("203.0.113.2"));
            service.annotations = pairs("metallb.io/ip-allocated-from-pool", "other");
        });
        operator.poolsSettled = false;
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        assertThat(outcome("d-stale")).endsWith("203.0.113.1");
        operator.poolsSettled = true;
        assertThat(Stream.of("a-new", "b-metallb", "c-k3s", "d-stale", "e-unmigrated")
                        .map(this::outcome))
                .containsExactly(
                        "Assigned 192.0.2.2",
                        "Assigned 192.0.2.1",
                        "Assigned 192.0.2.4",
                        "Assigned 192.0.2.5",
                        "AddressOutsidePools 203.0.113.2");
    }

    private void nodesAreIn(String... subnets) {
        operator.ledger.observeNonHosts(NonHost.among(
                Stream.of(subnets).map(Subnet::parse).toList(), List.of(Ip.parse("192.0.2.1")), List.of()));
    }

    private PoolReport report() {
        return PoolReport.of(operator.pools.all().getFirst(), operator.ledger);
    }

    @Test
    void noServiceIsGivenAnAddressThatNoHostCanHave() {
        nodesAreIn("192.0.2.11/24");
        pools("p: addresses: [192.0.2.0-192.0.2.2, 192.0.2.255, 198.51.100.0, 198.51.100.255]");
        assertThat(report().ipv4().free()).isEqualTo(3);
        assertThat(report().ready().message()).contains("192.0.2.255 is the broadcast address", "192.0.2.0/24");

        assertThat(Stream.of("a", "b", "c", "d").map(this::create))
                .containsExactly(
                        "Assigned 192.0.2.2", "Assigned 198.51.100.0", "Assigned 198.51.100.255", "PoolExhausted");
        assertThat(message("d")).contains("192.0.2.0 is the network address");
        assertThat(report().ipv4()).isEqualTo(new AddressSource.Count(3, 0));
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.0, network", "192.0.2.1, gateway", "192.0.2.255, broadcast", "2001:db8::, anycast"})
    void nobodyCanAskForAnAddressThatNoHostCanHave(String address, String cause) {
        nodesAreIn("192.0.2.11/24", "2001:db8::11/64");
        pools("p: addresses: [192.0.2.0/24, '2001:db8::/120']");
        assertThat(create("a", service -> {
                    service.families = List.of(Ip.parse(address).family());
                    service.annotations = pairs(Names.ADDRESSES, address);
                }))
                .isEqualTo("InvalidAddress");
        assertThat(message("a")).contains(cause);
    }

    @Test
    void aServiceThatHasTheBroadcastAddressKeepsItAndIsToldTheCure() {
        withASpeaker();
        pools("p: addresses: [192.0.2.255, 192.0.2.5-192.0.2.6]");
        create("a", Names.SHARING_KEY, "k");
        nodesAreIn("192.0.2.11/24");

        assertThat(outcome("a")).isEqualTo("InvalidAddress 192.0.2.255");
        assertThat(message("a")).contains("broadcast", Names.ADDRESSES, "keeps 192.0.2.255");
        assertThat(createIn("default", "b", "81", Names.SHARING_KEY, "k")).isEqualTo("Assigned 192.0.2.5");
        assertThat(edit("a", service -> service.annotations = pairs(Names.ADDRESSES, "192.0.2.6")))
                .isEqualTo("Assigned 192.0.2.6");
        assertThat(create("c")).isEqualTo("PoolExhausted");
    }

    @Test
    void whatMayEndTheNodesSubnetWaitsForASpeakerToTell() {
        operator.ledger.observeNonHosts(NonHost.among(List.of(), List.of(), List.of(Ip.parse("192.0.2.11"))));
        pools("p: addresses: [192.0.2.0/24], conflictCheck: false");
        assertThat(create("chosen")).isEqualTo("Assigned 192.0.2.1");
        assertThat(create("middle", Names.ADDRESSES, "192.0.2.127")).isEqualTo("AwaitingSpeaker");
        assertThat(create("last", Names.ADDRESSES, "192.0.2.255")).isEqualTo("AwaitingSpeaker");

        nodesAreIn("192.0.2.11/24");
        assertThat(outcome("middle")).isEqualTo("Assigned 192.0.2.127");
        assertThat(outcome("last")).isEqualTo("InvalidAddress");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void anUncheckedAddressIsGivenUpWhenItTurnsOutToEndASubnet(boolean speakersStarting) {
        operator.speakersStarting = speakersStarting;
        pools("p: addresses: [198.51.100.0/24]");
        create("a");
        nodesAreIn("198.51.100.11/24");
        withASpeaker();
        assertThat(outcome("a")).isEqualTo("Assigned 198.51.100.1");
        assertThat(api.claims).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.0/24, 192.0.2.255/24, 192.0.2.0, 192.0.2.255, 192.0.2.7",
        "2001:db8::/120, 2001:db8::ff/120, 2001:db8::, 2001:db8::ff, 2001:db8::7"
    })
    void whatLiesBelowATypedAddressIsKeptOrAskedForButNeverChosen(
            String before, String typed, String kept, String first, String lower) {
        Consumer<FakeApi.Stored> ofFamily =
                service -> service.families = List.of(Ip.parse(kept).family());
        pools("p: addresses: ['" + before + "']");
        create("old", ofFamily);
        pools("p: addresses: ['" + typed + "']");

        assertThat(outcome("old")).isEqualTo("Assigned " + kept);
        assertThat(create("a", ofFamily)).isEqualTo("Assigned " + first);
        assertThat(create("b", ofFamily.andThen(service -> service.annotations = pairs(Names.ADDRESSES, lower))))
                .isEqualTo("Assigned " + lower);
        assertThat(List.of(report().ipv4(), report().ipv6())).contains(new AddressSource.Count(3, 0));
        api.deleteService("default/old");
        assertThat(create("old", ofFamily)).isEqualTo("PoolExhausted");
    }

    private void withASpeaker() {
        withASpeaker(NodeFacts.Health.RESPONSIVE);
    }

    private void withASpeaker(NodeFacts.Health health) {
        speakerReports = health == NodeFacts.Health.RESPONSIVE;
        Link link = new Link("eth0", new Mac(2), List.of(), true, List.of());
        operator.topology = TestFacts.topology(
                List.of(TestFacts.node("n1").links(link).health(health).build()));
    }

    @Test
    void aChosenAddressThatIsTakenNeverReachesTheStatusButARequestedOneDoes() {
        withASpeaker();
        IntStream.rangeClosed(1, 6).forEach(n -> strangers.put(Ip.parse("192.0.2." + n), "02:aa:00:00:00:01"));
        pools("p: addresses: [192.0.2.1-192.0.2.8]");
        assertThat(create("a")).isEqualTo("Assigned 192.0.2.8");
        assertThat(api.serviceLog)
                .noneMatch(change -> change.service().addresses.stream().anyMatch(strangers::containsKey));
        assertThat(api.claims).hasSize(1);
        assertThat(create("b", Names.ADDRESSES, "192.0.2.2")).isEqualTo("Assigned 192.0.2.2");
    }

    @ParameterizedTest
    @CsvSource({"first install", "restart"})
    void aChosenAddressWaitsForASpeakerThatIsOnItsWay(String occasion) {
        if (occasion.equals("restart")) {
            withASpeaker(NodeFacts.Health.OVERDUE);
        } else {
            operator.speakersStarting = true;
        }
        strangers.put(Ip.parse("192.0.2.1"), "02:aa:00:00:00:01");
        pools("p: addresses: [192.0.2.1-192.0.2.2]", "q: addresses: [192.0.2.9], autoAssign: false");
        assertThat(create("a")).isEqualTo("AwaitingSpeaker");
        assertThat(create("b", Names.ADDRESSES, "192.0.2.9")).isEqualTo("Assigned 192.0.2.9");

        withASpeaker();
        operator.speakersStarting = false;
        // The Service may be looked at before its claim has been given a node.
        operator.reconcile("default/a");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.2");
        assertThat(api.serviceLog)
                .noneMatch(change -> change.service().addresses.stream().anyMatch(strangers::containsKey));
    }

    @Test
    void aSpeakerThatKeepsItsLeaseAndNeverReportsHoldsNoServiceUpForGood() {
        withASpeaker(NodeFacts.Health.OVERDUE);
        pools("p: addresses: [192.0.2.1-192.0.2.2]");
        assertThat(create("a")).isEqualTo("AwaitingSpeaker");
        operator.stuckSpeakers = Set.of("n1");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.1");
        assertThat(api.claims.values()).singleElement().matches(Claim::provisional);
    }

    @Test
    void anAddressThatWasNeverCheckedIsNotFinalUnlessItWasRequestedOrAdopted() {
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        assertThat(create("chosen")).isEqualTo("Assigned 192.0.2.1");
        assertThat(api.services.get("default/chosen").assigned.message()).contains("will get another address");
        assertThat(create("free")).isEqualTo("Assigned 192.0.2.2");
        create("requested", Names.ADDRESSES, "192.0.2.3");
        create("adopted", service -> service.addresses = List.of(Ip.parse("192.0.2.4")));
        IntStream.of(1, 3, 4).forEach(n -> strangers.put(Ip.parse("192.0.2." + n), "02:aa:00:00:00:0" + n));

        withASpeaker();
        restart();
        assertThat(outcome("chosen")).matches("Assigned 192\\.0\\.2\\.[5-9]");
        assertThat(Stream.of("free", "requested", "adopted").map(this::outcome))
                .containsExactly("Assigned 192.0.2.2", "Assigned 192.0.2.3", "Assigned 192.0.2.4");
        assertThat(api.claims.values()).hasSize(4).noneMatch(Claim::provisional);
    }

    @Test
    void anUncheckedAddressWithNoAlternativeIsExchangedOnceThereIsOne() {
        strangers.put(Ip.parse("192.0.2.1"), "02:aa:00:00:00:01");
        pools("p: addresses: [192.0.2.1]");
        create("a");
        withASpeaker();
        assertThat(outcome("a")).isEqualTo("AddressConflict 192.0.2.1");
        pools("p: addresses: [192.0.2.1-192.0.2.2]");
        assertThat(outcome("a")).isEqualTo("Assigned 192.0.2.2");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void servicesThatShareATakenAddressMoveOnTogether(boolean speakersStarting) {
        operator.speakersStarting = speakersStarting;
        strangers.put(Ip.parse("192.0.2.1"), "02:aa:00:00:00:01");
        pools("p: addresses: [192.0.2.1-192.0.2.9]");
        for (String port : List.of("80", "443")) {
            create("on" + port, service -> {
                service.annotations = Map.of(Names.SHARING_KEY, "web");
                service.ports = List.of("TCP/" + port);
            });
        }
        withASpeaker();
        assertThat(outcome("on80")).matches("Assigned 192\\.0\\.2\\.[2-9]").isEqualTo(outcome("on443"));
    }

    @Test
    void theLastAddressWaitsUntilTheOtherMachineHasLeftIt() {
        withASpeaker();
        strangers.put(Ip.parse("192.0.2.1"), "02:aa:00:00:00:01");
        strangers.put(Ip.parse("192.0.2.2"), "02:aa:00:00:00:02");
        pools("p: addresses: [192.0.2.1-192.0.2.2]");
        assertThat(create("a")).isEqualTo("AddressConflict");
        strangers.clear();
        assertThat(outcome("a")).startsWith("Assigned 192.0.2.");
    }

    @Test
    void proxyArpDoesNotBurnThroughThePool() {
        withASpeaker();
        IntStream.range(0, 256).forEach(n -> strangers.put(Ip.parse("192.0.2." + n), "02:aa:00:00:00:01"));
        pools("p: addresses: [192.0.2.0/24]");
        assertThat(Stream.of("a", "b").map(this::create)).containsOnly("AddressConflict");
        assertThat(api.services.get("default/a").assigned.message()).contains("proxy ARP", "conflictCheck");
        assertThat(api.claimLog.stream().map(FakeApi.ClaimChange::address).distinct())
                .hasSize(Conflicts.TRIES_PER_MAC + 1);
        assertThat(api.claims).hasSize(2);
    }

    @Test
    void aStaleViewOfAServiceDoesNotSetItsGrantBack() {
        pools("p: addresses: [192.0.2.1/32]");
        create("web");
        Claim claim = api.claims.get(Ip.parse("192.0.2.1"));
        var member = claim.spec().services().getFirst();

        Claim rewritten = claim.withMember(member.grantedAt("100")).withMember(member.grantedAt("99"));

        assertThat(rewritten.spec().services()).containsExactly(member.grantedAt("100"));
    }

    private String renumber(String address, String overlap) {
        return edit(
                "web",
                service -> service.annotations = pairs(Names.ADDRESSES, address, Names.ADDRESS_OVERLAP, overlap));
    }

    private String afterOldAddressHasRetiredFor(String address, Duration time) {
        return edit("web", service -> service.replacedAgo = Map.of(Ip.parse(address), time));
    }

    @Test
    void theOldAddressStaysTheServicesOwnUntilTheOverlapEnds() {
        pools("main: addresses: [192.0.2.1-192.0.2.9]");
        assertThat(create("web")).isEqualTo("Assigned 192.0.2.1");
        assertThat(renumber("192.0.2.5", " 1H 30m")).isEqualTo("Assigned 192.0.2.5 192.0.2.1");
        assertThat(api.services.get("default/web").assigned.message())
                .endsWith("Its old address 192.0.2.1 goes on working for 1h30m after the change.");
        assertThat(create("other", Names.ADDRESSES, "192.0.2.1")).isEqualTo("AddressInUse");
        restart();
        assertThat(afterOldAddressHasRetiredFor("192.0.2.1", Duration.ofMinutes(89)))
                .isEqualTo("Assigned 192.0.2.5 192.0.2.1");
        assertThat(afterOldAddressHasRetiredFor("192.0.2.1", Duration.ofMinutes(90)))
                .isEqualTo("Assigned 192.0.2.5");
        assertThat(outcome("other")).isEqualTo("Assigned 192.0.2.1");
    }

    @Test
    void anOverlapCanBeUndoneMistypedAndEndedEarlyAndKeepsAtMostTwoAddresses() {
        pools("main: addresses: [192.0.2.1-192.0.2.9]");
        create("web");
        renumber("192.0.2.2", "1h");
        assertThat(renumber("192.0.2.1", "1h")).isEqualTo("Assigned 192.0.2.1 192.0.2.2");
        assertThat(renumber("192.0.2.3", "an hour")).isEqualTo("InvalidAnnotation 192.0.2.1 192.0.2.2");
        assertThat(renumber("192.0.2.3", "8d")).isEqualTo("InvalidAnnotation 192.0.2.1 192.0.2.2");
        renumber("192.0.2.3", "1h");
        assertThat(renumber("192.0.2.4", "1h")).isEqualTo("Assigned 192.0.2.4 192.0.2.3 192.0.2.1");
        assertThat(renumber("192.0.2.4", "0")).isEqualTo("Assigned 192.0.2.4");
        assertThat(api.claims).containsOnlyKeys(Ip.parse("192.0.2.4"));
    }

    @Test
    void anOverlapOutlivesTheOldPoolWithoutAWarning() {
        pools("old: addresses: [192.0.2.1]");
        create("web", Names.ADDRESS_OVERLAP, "1d");
        pools("new: addresses: [198.51.100.1]");
        assertThat(edit("web", service -> service.annotations = pairs(Names.POOL, "new", Names.ADDRESS_OVERLAP, "1d")))
                .isEqualTo("Assigned 198.51.100.1 192.0.2.1");
    }

    @Test
    void noAggregateCoversAMachineThatWasPassedOverUntilItsAddressIsFoundFree() {
        operator.aggregate(29);
        strangers.put(Ip.parse("192.0.2.8"), "02:aa:00:00:00:01");
        pools("p: addresses: [192.0.2.8/29]");
        assertThat(create("a")).isEqualTo("Assigned 192.0.2.15");
        assertThat(operator.routes()).containsExactly("192.0.2.12/30");

        create("b", Names.ADDRESSES, "192.0.2.8");
        assertThat(operator.routes()).containsExactly("192.0.2.12/30");
        api.deleteService("default/b");
        settle();
        assertThat(operator.routes()).containsExactly("192.0.2.12/30");

        strangers.clear();
        create("c", Names.ADDRESSES, "192.0.2.8");
        assertThat(operator.routes()).containsOnly("192.0.2.8/29");
    }
}
