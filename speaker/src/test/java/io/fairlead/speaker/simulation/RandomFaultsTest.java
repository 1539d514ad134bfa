package io.fairlead.speaker.simulation;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Timing;
import io.fairlead.speaker.simulation.SimulatedOperator.Routed;
import io.fairlead.speaker.state.KnownLease;
import io.fairlead.speaker.state.SavedState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random faults from a seed, which each case's name gives, with {@link Safety} checked after every step. Set the property
 * {@code seeds} to try more, and {@code firstSeed} to try others.
 */
class RandomFaultsTest {
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final int SEEDS = Integer.getInteger("seeds", 7);
    private static final Mac STRANGER = Mac.parse("02:aa:aa:aa:aa:aa");

    private final List<Ip> placed = new ArrayList<>();
    private SimulatedLan lan;

    /** A hundred nodes take long, so only a longer hunt has them. */
    static Stream<Arguments> scenarios() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .boxed()
                .flatMap(seed -> Stream.of(Family.values())
                        .map(family -> Arguments.of(seed, seed % 500 == 499 ? 100 : 1 + seed % 7, family)));
    }

    /** Addresses on the LAN and beyond it, and in IPv4 leased ones, each with every kind of route. */
    private void settle(long seed, int size, Family family, int leaseSeconds) {
        lan = new SimulatedLan(seed, size, seed / 2 % 2 == 0 ? Timing.DEFAULT : FailoverStoriesTest.QUICK, family);
        lan.recording = false;
        lan.dhcp.leaseSeconds = leaseSeconds;
        lan.observer = new Safety(lan);
        lan.operator.peerWithTheRouter();
        IntStream.range(0, size * 2).forEach(n -> place(lan.gateway.plus(256 + n), lan.node(n % size), anyRoute()));
        place(lan.beyondTheLan, lan.node(0), Routed.ECMP);
        place(lan.beyondTheLan.plus(1), lan.node(0), Routed.SINGLE_NODE);
        if (family == Family.IPv4) {
            Stream.of(Routed.values())
                    .forEach(routed -> lan.operator.lease(
                            "leased-" + routed.name().toLowerCase(Locale.ROOT).replace("_", ""), routed));
        }
        lan.run(4_000);
    }

    private Routed anyRoute() {
        return List.of(Routed.values()).get(lan.random.nextInt(Routed.values().length));
    }

    private void place(Ip address, SimulatedLan.Node holder, Routed routed) {
        placed.add(address);
        lan.operator.place(address, holder.name, routed);
    }

    private void injectFault() {
        Random random = lan.random;
        SimulatedLan.Node node = lan.node(random.nextInt(lan.nodes.size()));
        SimulatedLan.Node other = lan.node(random.nextInt(lan.nodes.size()));
        Ip address = placed.get(random.nextInt(placed.size()));
        switch (random.nextInt(22)) {
            case 0 -> node.crash();
            case 1 -> node.stopSpeaker();
            case 2 -> node.startSpeaker();
            case 3 -> node.pause(random.nextInt(3_000));
            case 4 -> lan.split(node, other);
            case 5 -> lan.blocked.add(List.of(node.link.mac(), other.link.mac()));
            case 6 -> lan.loss = random.nextDouble() * 0.4;
            case 7 -> lan.maxDelayMs = random.nextInt(40);
            case 8 -> lan.apiUp = !lan.apiUp;
            case 9 -> lan.operator.cordon(node.name, true);
            case 10 -> lan.operator.pods.put(address, Set.copyOf(List.of(node.name, other.name)));
            case 11 -> lan.operator.pods.put(address, Set.of());
            case 12 -> {
                if (lan.apiUp && lan.api.claims.get(address).spec().needsHolder()) {
                    lan.place(address, lan.nodes.indexOf(node));
                }
            }
            case 13 -> {
                Ip fresh = lan.gateway.plus(256 + placed.size());
                lan.strangers.put(random.nextBoolean() ? fresh : address, STRANGER);
                place(fresh, node, anyRoute());
            }
            case 14 -> node.setUnfit(true);
            case 15, 16 -> lan.dhcp.up = !lan.dhcp.up;
            case 17 -> lan.dhcp.forget(random.nextBoolean());
            case 18 -> lan.strangers.put(lan.dhcp.nextAddress(), STRANGER);
            case 19 -> node.cutFromApi = true;
            default -> mendTheNetwork();
        }
        lan.observer.clusterChanged();
    }

    private void mendTheNetwork() {
        lan.heal();
        lan.nodes.forEach(node -> node.cutFromApi = false);
        lan.loss = 0;
        lan.maxDelayMs = 0;
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes, {2}")
    @MethodSource("scenarios")
    void onceFaultsStopEachAddressHasOneHolderItsRoutesAndItsLeaseAndThenNothingMoves(
            long seed, int size, Family family) {
        settle(seed, size, family, 16);
        for (int fault = 0; fault < 40; fault++) {
            injectFault();
            lan.run(lan.random.nextInt(size > 10 ? 500 : 3_000));
        }
        mendTheNetwork();
        lan.strangers.clear();
        lan.dhcp.up = true;
        for (SimulatedLan.Node node : lan.nodes) {
            lan.operator.cordon(node.name, false);
            node.setUnfit(false);
        }
        lan.nodes.stream().filter(node -> node.machine == null).forEach(SimulatedLan.Node::startSpeaker);
        // Half of the runs converge on the wire alone, once everyone has heard of the last placements.
        lan.apiUp = true;
        lan.run(3_200);
        lan.apiUp = seed % 2 == 0;
        lan.run(lan.apiUp ? 25_000 : 90_000);

        Map<Ip, List<SimulatedLan.Node>> holders = holders(placed);
        placed.forEach(this::assertOneEligibleHolder);
        lan.apiUp = true;
        lan.run(size > 10 ? 5_000 : 30_000);
        holders.forEach((address, nodes) ->
                assertThat(lan.answering(address)).as(lan.story(address)).isEqualTo(nodes));
        assertEverythingWorks();
    }

    private void assertOneEligibleHolder(Ip address) {
        Claim claim = lan.api.claims.get(address);
        List<SimulatedLan.Node> nodes = lan.answering(address);
        boolean needsOne =
                claim.spec().needsHolder() && !lan.operator.podsOf(address).isEmpty();
        assertThat(nodes).as(lan.story(address)).hasSize(needsOne ? 1 : 0);
        for (SimulatedLan.Node holder : nodes) {
            assertThat(claim.spec().placement().candidates())
                    .as(lan.story(address))
                    .contains(holder.name);
            if (lan.apiUp) {
                assertThat(claim.status().node()).as(lan.story(address)).isEqualTo(holder.name);
            }
        }
    }

    private void assertEverythingWorks() {
        for (String name : lan.operator.leased) {
            KnownLease lease = lan.api.leases.get("default." + name);
            Ip lent = lan.dhcp.bindings.get(Mac.parse(lease.spec().mac()));
            assertThat(lan.api.services.get("default/" + name).addresses())
                    .as("%s", lease)
                    .containsExactly(lent);
            assertThat(lan.dhcp.lentUntilMs.get(lent)).as("%s", lease).isGreaterThan(lan.nowMs);
        }
        assertThat(lan.claims).hasSize(placed.size() + lan.operator.leased.size());
        lan.api.claims.forEach((address, claim) -> {
            assertOneEligibleHolder(address);
            String service = claim.spec().services().getFirst().key();
            Collection<String> wanted = switch (Routed.valueOf(
                    lan.api.services.get(service).labels().get("routed"))) {
                case NOT -> List.of();
                case ECMP -> lan.operator.podsOf(address);
                case SINGLE_NODE ->
                    lan.answering(address).stream().map(node -> node.name).toList();
            };
            assertThat(lan.router.nextHops(address)).as(lan.story(address)).hasSameElementsAs(wanted);
        });
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes, {2}")
    @MethodSource("scenarios")
    void lossDelayPausesRestartsAndAnAbsentApiServerMoveNothingAndDropNoRoute(long seed, int size, Family family) {
        settle(seed, size, family, 80);
        assertEverythingWorks();
        List<Ip> addresses = List.copyOf(lan.claims.keySet());
        Map<Ip, List<SimulatedLan.Node>> holders = holders(addresses);
        Map<Ip, Set<String>> nextHops = addresses.stream().collect(toMap(address -> address, lan.router::nextHops));
        lan.router.changed = () -> nextHops.forEach((address, nodes) -> assertThat(lan.router.nextHops(address))
                .as(() -> lan.story(address))
                .isEqualTo(nodes));
        lan.loss = 0.05;
        lan.maxDelayMs = 5;
        for (int round = 0; round < (size > 10 ? 2 : 8); round++) {
            SimulatedLan.Node node = lan.node(lan.random.nextInt(size));
            lan.apiUp = lan.random.nextBoolean();
            lan.node(lan.random.nextInt(size)).pause(2_000);
            lan.run(2_500);
            node.stopSpeaker();
            lan.run(lan.random.nextInt(5_000));
            if (lan.apiUp && lan.random.nextBoolean()) {
                // A new pod's volume is empty.
                node.stateFile = SavedState.NONE;
            }
            node.startSpeaker();
            lan.run(2_000);
        }
        lan.loss = 0;
        lan.run(1_000);
        assertThat(lan.log).noneMatch(line -> line.contains("taking over"));
        assertThat(holders(addresses)).isEqualTo(holders);
    }

    private Map<Ip, List<SimulatedLan.Node>> holders(List<Ip> addresses) {
        return addresses.stream().collect(toMap(address -> address, lan::answering));
    }
}
