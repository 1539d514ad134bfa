package io.fairlead.speaker.l2;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random faults from a seed. Set the system property {@code seeds} to try more. */
class FailoverSimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", 40);
    private static final Ip FIRST = Ip.parse("10.0.1.1");

    static Stream<Arguments> scenarios() {
        return Stream.concat(
                IntStream.range(0, SEEDS).mapToObj(seed -> Arguments.of(seed, 1 + seed % 8)),
                Stream.of(Arguments.of(0, 100)));
    }

    private static SimulatedLan settled(long seed, int size) {
        SimulatedLan lan = new SimulatedLan(seed, size, Timing.DEFAULT);
        lan.recording = false;
        IntStream.range(0, size * 2).forEach(n -> lan.place(FIRST.plus(n), n % size));
        lan.run(4_000);
        return lan;
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes")
    @MethodSource("scenarios")
    void onceFaultsStopExactlyOneEligibleNodeAnswersAndThenNothingMoves(long seed, int size) {
        SimulatedLan lan = settled(seed, size);
        Random random = lan.random;
        for (int fault = 0; fault < 30; fault++) {
            SimulatedLan.Node node = lan.node(random.nextInt(size));
            SimulatedLan.Node other = lan.node(random.nextInt(size));
            switch (random.nextInt(11)) {
                case 0 -> node.crash();
                case 1 -> node.stopSpeaker();
                case 2 -> node.startSpeaker();
                case 3 -> node.pause(random.nextInt(3_000));
                case 4 -> lan.split(node, other);
                case 5 -> lan.blocked.add(List.of(node.link.mac(), other.link.mac()));
                case 6 -> lan.heal();
                case 7 -> lan.loss = random.nextDouble() * 0.4;
                case 8 -> lan.maxDelayMs = random.nextInt(40);
                case 9 -> lan.apiUp = !lan.apiUp;
                default -> {
                    if (lan.apiUp) {
                        lan.place(FIRST.plus(random.nextInt(size * 2)), random.nextInt(size));
                        lan.run(100);
                    }
                }
            }
            lan.run(random.nextInt(size > 10 ? 500 : 3_000));
        }
        lan.heal();
        lan.loss = 0;
        lan.maxDelayMs = 0;
        lan.nodes.stream().filter(node -> node.machine == null).forEach(SimulatedLan.Node::startSpeaker);
        // Half of the runs converge on the wire alone, once everyone has heard of the last placements.
        lan.apiUp = true;
        lan.run(3_200);
        lan.apiUp = seed % 2 == 0;
        lan.run(lan.apiUp ? 25_000 : 90_000);

        Map<Ip, List<SimulatedLan.Node>> holders = holders(lan);
        holders.forEach((address, nodes) -> {
            String story = address + " " + lan.claims.get(address) + "\n"
                    + lan.log.stream()
                            .filter(line -> line.contains(address + ":"))
                            .toList();
            assertThat(nodes).as(story).hasSize(1);
            assertThat(lan.claims.get(address).placement().candidates())
                    .as(story)
                    .contains(nodes.getFirst().name);
            if (lan.apiUp) {
                assertThat(lan.claims.get(address).status().node()).as(story).isEqualTo(nodes.getFirst().name);
            }
        });
        lan.apiUp = true;
        lan.run(size > 10 ? 5_000 : 30_000);
        assertThat(holders(lan)).as("%s", lan.log).isEqualTo(holders);
    }

    @ParameterizedTest(name = "seed {0}, {1} nodes")
    @MethodSource("scenarios")
    void lossDelayPausesRestartsAndAnAbsentApiServerMoveNothing(long seed, int size) {
        SimulatedLan lan = settled(seed, size);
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
