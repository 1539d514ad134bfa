package io.fairlead.speaker.l2;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random faults from a seed, with {@link Safety} checked after every step. Set the property {@code seeds} to try more. */
class FailoverSimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", 7);
    private static final Mac STRANGER = Mac.parse("02:aa:aa:aa:aa:aa");

    /** A hundred nodes take long, so only a longer hunt has them. */
    static Stream<Arguments> scenarios() {
        return IntStream.range(0, SEEDS)
                .boxed()
                .flatMap(seed -> Stream.of(Family.values())
                        .map(family -> Arguments.of(seed, seed % 500 == 499 ? 100 : 1 + seed % 7, family)));
    }

    private static SimulatedLan settled(long seed, int size, Family family) {
        SimulatedLan lan =
                new SimulatedLan(seed, size, seed / 2 % 2 == 0 ? Timing.DEFAULT : FailoverStoriesTest.QUICK, family);
        lan.recording = false;
        lan.observer = new Safety(lan);
        IntStream.range(0, size * 2).forEach(n -> lan.place(address(lan, n), n % size));
        lan.run(4_000);
        return lan;
    }

    private static Ip address(SimulatedLan lan, int n) {
        return lan.gateway.plus(256 + n);
    }

    private static void injectFault(SimulatedLan lan) {
        Random random = lan.random;
        SimulatedLan.Node node = lan.node(random.nextInt(lan.nodes.size()));
        SimulatedLan.Node other = lan.node(random.nextInt(lan.nodes.size()));
        Ip address = address(lan, random.nextInt(lan.claims.size()));
        switch (random.nextInt(17)) {
            case 0 -> node.crash();
            case 1 -> node.stopSpeaker();
            case 2 -> node.startSpeaker();
            case 3 -> node.pause(random.nextInt(3_000));
            case 4 -> lan.split(node, other);
            case 5 -> lan.blocked.add(List.of(node.link.mac(), other.link.mac()));
            case 6 -> lan.loss = random.nextDouble() * 0.4;
            case 7 -> lan.maxDelayMs = random.nextInt(40);
            case 8 -> lan.apiUp = !lan.apiUp;
            case 9 -> lan.operator.cordoned.add(node.name);
            case 10 -> lan.operator.pods.put(address, Set.copyOf(List.of(node.name, other.name)));
            case 11 -> lan.operator.pods.put(address, Set.of());
            case 12 -> {
                if (lan.apiUp) {
                    lan.place(address, lan.nodes.indexOf(node));
                }
            }
            case 13 -> {
                Ip fresh = address(lan, lan.claims.size());
                lan.strangers.put(random.nextBoolean() ? fresh : address, STRANGER);
                lan.place(fresh, lan.nodes.indexOf(node));
            }
            case 14 -> {
                lan.operator.unfit.add(node.name);
                node.act(speaker -> speaker.setUnfit(true));
            }
            default -> mendTheNetwork(lan);
        }
        lan.observer.clusterChanged();
    }

    private static void mendTheNetwork(SimulatedLan lan) {
        lan.heal();
        lan.loss = 0;
        lan.maxDelayMs = 0;
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes, {2}")
    @MethodSource("scenarios")
    void onceFaultsStopExactlyOneEligibleNodeAnswersAndThenNothingMoves(long seed, int size, Family family) {
        SimulatedLan lan = settled(seed, size, family);
        for (int fault = 0; fault < 40; fault++) {
            injectFault(lan);
            lan.run(lan.random.nextInt(size > 10 ? 500 : 3_000));
        }
        mendTheNetwork(lan);
        lan.strangers.clear();
        lan.operator.cordoned.clear();
        lan.operator.unfit.clear();
        lan.nodes.forEach(node -> node.act(speaker -> speaker.setUnfit(false)));
        lan.nodes.stream().filter(node -> node.machine == null).forEach(SimulatedLan.Node::startSpeaker);
        // Half of the runs converge on the wire alone, once everyone has heard of the last placements.
        lan.apiUp = true;
        lan.run(3_200);
        lan.apiUp = seed % 2 == 0;
        lan.run(lan.apiUp ? 25_000 : 90_000);

        Map<Ip, List<SimulatedLan.Node>> holders = holders(lan);
        holders.forEach((address, nodes) -> {
            Assignment claim = lan.claims.get(address);
            boolean hasPods = !Set.of().equals(lan.operator.pods.get(address));
            assertThat(nodes).as(lan.story(address)).hasSize(hasPods ? 1 : 0);
            for (SimulatedLan.Node holder : nodes) {
                assertThat(claim.placement().candidates())
                        .as(lan.story(address))
                        .contains(holder.name);
                if (lan.apiUp) {
                    assertThat(claim.status().node()).as(lan.story(address)).isEqualTo(holder.name);
                }
            }
        });
        lan.apiUp = true;
        lan.run(size > 10 ? 5_000 : 30_000);
        holders.forEach((address, nodes) ->
                assertThat(lan.answering(address)).as(lan.story(address)).isEqualTo(nodes));
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes, {2}")
    @MethodSource("scenarios")
    void lossDelayPausesRestartsAndAnAbsentApiServerMoveNothing(long seed, int size, Family family) {
        SimulatedLan lan = settled(seed, size, family);
        Map<Ip, List<SimulatedLan.Node>> before = holders(lan);
        lan.loss = 0.05;
        lan.maxDelayMs = 5;
        for (int round = 0; round < (size > 10 ? 2 : 8); round++) {
            SimulatedLan.Node node = lan.node(lan.random.nextInt(size));
            lan.apiUp = lan.random.nextBoolean();
            lan.node(lan.random.nextInt(size)).pause(2_000);
            lan.run(2_500);
            node.stopSpeaker();
            lan.run(lan.random.nextInt(5_000));
            node.startSpeaker();
            lan.run(2_000);
        }
        lan.loss = 0;
        lan.run(1_000);
        assertThat(lan.log).noneMatch(line -> line.contains("taking over"));
        assertThat(holders(lan)).isEqualTo(before);
    }

    private static Map<Ip, List<SimulatedLan.Node>> holders(SimulatedLan lan) {
        return lan.claims.keySet().stream().collect(toMap(address -> address, lan::answering));
    }
}
