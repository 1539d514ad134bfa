package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.request.Sharing;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two operators that both believe they lead, with lagging caches, while users edit at random. Anything can happen between
 * any two of their calls, a crash included. Set the system property {@code seeds} to try more.
 */
class AllocationPropertyTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");
    private static final Topology ONE_NODE = TestFacts.topology(List.of(TestFacts.node("n1")
            .links(new Link("eth0", new Mac(2), List.of(), true, List.of()))
            .build()));

    private static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final FakeApi api = new FakeApi();
    private final FakeOperator[] operators = new FakeOperator[2];
    private final Deque<Integer> working = new ArrayDeque<>();
    /** Services whose user has changed the request since they last gained an address. */
    private final Map<String, Set<Ip>> mayLose = new HashMap<>();

    private final Set<String> changedRequests = new HashSet<>();
    private Pools pools = Pools.NONE;
    private Random random;

    static IntStream seeds() {
        int first = Integer.getInteger("firstSeed", 0);
        return IntStream.range(first, first + Integer.getInteger("seeds", 300));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noAddressIsGivenTwiceChangedUnaskedLeakedOrWithheld(int seed) {
        random = new Random(seed);
        Arrays.setAll(operators, n -> new FakeOperator(api, pools, ONE_NODE));
        api.onStatusWrite = this::checkStatusWrite;
        api.interlude = () -> {
            while (random.nextInt(3) == 0) {
                step();
            }
            if (random.nextInt(25) == 0) {
                throw new Crash();
            }
        };
        for (int i = 0; i < 600; i++) {
            step();
        }
        api.interlude = () -> {};
        FakeOperator survivor = operators[0];
        survivor.pools = pools;
        survivor.settle(() -> List.copyOf(api.claims.values()).forEach(this::reportOn));
        checkClaimsMatchStatuses();
        api.services.values().stream().filter(service -> service.loadBalancer).forEach(this::checkServedIfPossible);
    }

    private void step() {
        int n = random.nextInt(2);
        FakeOperator operator = operators[n];
        String key = "default/" + pick(NAMES);
        switch (random.nextInt(20)) {
            case 0, 1 -> userActs(key);
            case 2 -> {
                if (random.nextInt(3) == 0) {
                    changePools();
                }
            }
            case 3 -> operator.pools = pools;
            case 4, 5, 6, 7 -> operator.watch(random.nextInt(4), random.nextInt(4));
            case 8, 9 -> anyOf(api.claims.values()).ifPresent(this::reportOn);
            case 10 ->
                anyOf(api.claims.values())
                        .filter(claim -> random.nextInt(4) == 0)
                        .ifPresent(this::deleteByHand);
            case 11, 12 ->
                anyOf(operator.ledger.claims()).ifPresent(claim -> work(n, () -> operator.tend(claim.address())));
            case 13, 14 -> work(n, () -> operator.reconcile(key));
            default -> work(n, () -> IntStream.range(0, 4).forEach(_ -> operator.doNextJob()));
        }
    }

    private void work(int operator, Runnable task) {
        if (working.contains(operator)) {
            return;
        }
        working.push(operator);
        try {
            task.run();
        } catch (Crash crash) {
            operators[operator] = new FakeOperator(api, pools, ONE_NODE);
        } finally {
            working.pop();
        }
    }

    private void userActs(String key) {
        FakeApi.Stored service = api.services.get(key);
        if (service == null) {
            api.create(key.substring("default/".length()), this::changeRequest);
            return;
        }
        switch (random.nextInt(5)) {
            case 0 -> api.deleteService(key);
            case 1 -> api.edit(key, edited -> edited.loadBalancer = !edited.loadBalancer);
            case 2 -> api.edit(key, edited -> edited.labels = Map.of("touched", "" + api.version));
            default -> {
                mayLose.put(service.uid, new HashSet<>(service.addresses));
                changedRequests.add(service.uid);
                api.edit(key, this::changeRequest);
            }
        }
    }

    private void changeRequest(FakeApi.Stored service) {
        service.ports = List.of(pick(List.of("TCP/80", "UDP/80", "TCP/443")));
        service.families = pick(List.of(List.of(Family.IPv4), List.of(Family.IPv4), List.of(Family.IPv4, Family.IPv6)));
        service.needsEveryFamily = service.families.size() == 1 || random.nextBoolean();
        String address = "192.0.2." + (1 + random.nextInt(6));
        service.annotations = pick(List.of(
                Map.of(),
                Map.of(),
                Map.of(Names.ADDRESSES, address),
                Map.of(Names.ADDRESSES, "nonsense"),
                Map.of(Names.ADDRESSES, address, Names.ADDRESS_OVERLAP, "1h"),
                Map.of(Names.POOL, pick(List.of("p", "q")), Names.ADDRESS_OVERLAP, "1h"),
                Map.of(Names.POOL, pick(List.of("p", "q"))),
                Map.of(Names.SHARING_KEY, "k"),
                Map.of(Names.SHARING_KEY, "k", Names.ADDRESSES, address)));
    }

    private void changePools() {
        pools = Pools.of(Stream.of("p", "q")
                .filter(name -> random.nextInt(5) > 0)
                .map(name -> {
                    int first = 1 + random.nextInt(6);
                    String ipv4 = "192.0.2.%d-192.0.2.%d".formatted(first, first - 1 + random.nextInt(5));
                    return Pool.parse(
                            name,
                            Map.of(),
                            PoolSpec.of(
                                    random.nextBoolean()
                                            ? List.of(ipv4)
                                            : List.of(ipv4, "2001:db8::%d0/127".formatted(first))));
                })
                .toList());
    }

    private void reportOn(Claim claim) {
        if (claim.awaitsReport()) {
            api.put(
                    claim.address(),
                    claim.spec(),
                    new ClaimStatus(
                            "n1",
                            "eth0",
                            claim.spec().placement().term(),
                            ClaimStatus.State.Announced,
                            null,
                            null,
                            List.of()));
        }
    }

    /** Only a claim in use that both operators have heard of: nothing else records a grant that is still on its way. */
    private void deleteByHand(Claim claim) {
        FakeApi.Stored owner =
                api.services.get(claim.spec().services().getFirst().key());
        if (working.isEmpty()
                && claim.spec().services().size() == 1
                && owner != null
                && claim.member(owner.uid).isPresent()
                && owner.addresses.contains(claim.address())) {
            Stream.of(operators).forEach(FakeOperator::catchUp);
            api.deleteClaim(claim.address());
        }
    }

    private void checkStatusWrite(FakeApi.Stored before, FakeApi.Stored after) {
        for (Ip gained : after.addresses.stream()
                .filter(address -> !before.addresses.contains(address))
                .toList()) {
            Claim claim = api.claims.get(gained);
            assertThat(claim).as("the claim behind %s", gained).isNotNull();
            List<FakeApi.Stored> showing = showing(gained);
            assertThat(showing)
                    .allSatisfy(service -> assertThat(claim.member(service.uid))
                            .as("%s on %s", service.key(), claim)
                            .isPresent());
            assertThat(claim.reserved()).isFalse();
            assertThat(Sharing.obstacle(claim, claim.member(after.uid).orElseThrow())
                                    .isEmpty()
                            || mayYield(after.uid, gained))
                    .as("%s fits %s", after.key(), claim)
                    .isTrue();
        }
        for (Ip lost : before.addresses.stream()
                .filter(address -> !after.addresses.contains(address))
                .toList()) {
            assertThat(mayLose.getOrDefault(before.uid, new HashSet<>()).remove(lost) || mayYield(before.uid, lost))
                    .as("%s asked to leave %s: %s", before.key(), lost, after.assigned)
                    .isTrue();
        }
    }

    /** Whether it joined the address, and then stood in the way of a Service there whose request had changed. */
    private boolean mayYield(String uid, Ip address) {
        return api.claimLog.stream()
                .filter(change -> change.address().equals(address))
                .flatMap(change -> Stream.ofNullable(change.claim()))
                .filter(claim ->
                        claim.othersThan(uid).stream().anyMatch(other -> changedRequests.contains(other.uid())))
                .anyMatch(claim -> claim.member(uid)
                        .filter(member -> !Sharing.isFirstOwner(claim, member))
                        .flatMap(member -> Sharing.obstacle(claim, member))
                        .isPresent());
    }

    private List<FakeApi.Stored> showing(Ip address) {
        return api.services.values().stream()
                .filter(service -> service.addresses.contains(address))
                .toList();
    }

    private void checkClaimsMatchStatuses() {
        Set<String> claimed = api.claims.values().stream()
                .filter(claim -> !claim.reserved())
                .flatMap(claim -> claim.spec().services().stream()
                        .map(member -> claim.address() + " " + member.uid() + " " + member.ports()))
                .collect(toSet());
        Set<String> shown = api.services.values().stream()
                .flatMap(service ->
                        service.addresses.stream().map(address -> address + " " + service.uid + " " + service.ports))
                .collect(toSet());
        assertThat(claimed).isEqualTo(shown);
        for (Ip address : api.claims.keySet()) {
            List<FakeApi.Stored> sharing = showing(address);
            if (sharing.size() > 1) {
                assertThat(sharing).allMatch(service -> service.annotations.containsKey(Names.SHARING_KEY));
                assertThat(sharing.stream().flatMap(service -> service.ports.stream()))
                        .doesNotHaveDuplicates();
            }
        }
    }

    private void checkServedIfPossible(FakeApi.Stored service) {
        String asked = service.annotations.get(Names.ADDRESSES);
        boolean possible = !"nonsense".equals(asked)
                && (service.needsEveryFamily ? service.families : List.of(Family.IPv4))
                        .stream()
                                .allMatch(family -> pools.usable()
                                        .filter(pool -> pool.name()
                                                .equals(service.annotations.getOrDefault(Names.POOL, pool.name())))
                                        .flatMap(pool -> pool.rangesOf(family).stream())
                                        .flatMap(range -> LongStream.range(
                                                        0, range.size().longValue())
                                                .mapToObj(range.first()::plus))
                                        .filter(address -> asked == null
                                                || family == Family.IPv6
                                                || address.equals(Ip.parse(asked)))
                                        .anyMatch(address ->
                                                showing(address).stream().allMatch(service::equals)));
        assertThat(service.assigned).isNotNull();
        if (possible) {
            assertThat(service.addresses)
                    .as("%s %s", service.key(), service.assigned)
                    .anyMatch(address -> address.family() == Family.IPv4);
            assertThat(asked == null || service.addresses.contains(Ip.parse(asked)))
                    .as("%s", service.assigned)
                    .isTrue();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> Optional<T> anyOf(Collection<T> choices) {
        return choices.isEmpty() ? Optional.empty() : Optional.of(pick(List.copyOf(choices)));
    }
}
