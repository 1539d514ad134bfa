package io.fairlead.speaker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary days, on which no address may move and no other machine may suffer. */
class DoNoHarmTest {
    private SimulatedLan lan;
    private Ip address;
    private SimulatedLan.Node holder;
    private SimulatedLan.Node first;

    private void start(long seed, int nodes, long failoverMs, Family family) {
        lan = new SimulatedLan(seed, nodes, new Timing(failoverMs, 2000), family);
        address = lan.gateway.plus(256);
        holder = lan.node(0);
        first = lan.node(1);
        lan.place(address, 0);
        lan.run(5_000);
        lan.sent.clear();
        lan.log.clear();
    }

    private void start(Family family) {
        start(1, 3, Timing.DEFAULT.failoverMs(), family);
    }

    private void assertNothingMoved() {
        assertThat(lan.log).noneMatch(line -> line.contains("taking over"));
        assertThat(lan.answering(address)).containsExactly(holder);
    }

    private Mac clientAsks() {
        lan.clientCache.remove(address);
        lan.transmit(new Frame(Frame.Kind.ASK, SimulatedLan.GATEWAY_MAC, Mac.BROADCAST, address, lan.gateway, null));
        lan.run(1);
        return lan.clientCache.get(address);
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aStallOfASecondGoesUnnoticedWheneverItBegins(Family family) {
        start(family);
        for (int stall = 0; stall < 120; stall++) {
            lan.split(lan.node(stall % 3));
            lan.run(1_050);
            lan.heal();
            lan.run(507);
        }
        assertThat(lan.log).isEmpty();
        assertNothingMoved();
    }

    @Test
    void anAddressThatWasWithheldIsTakenOverFromAHolderThatDiedMeanwhile() {
        start(Family.IPv4);
        lan.apiUp = false;
        lan.nodes.forEach(node -> node.act(speaker -> speaker.unassign(address)));
        lan.run(5_000);
        holder.crash();
        lan.nodes.forEach(node -> node.act(speaker -> speaker.assign(lan.claims.get(address), lan.nowMs)));
        lan.run(5_000);
        assertThat(lan.answering(address)).containsExactly(first);
    }

    @Test
    void aDeadHolderIsReplacedInTimeWheneverItDiesAlsoWhereTheOnlyWitnessDropsPings() {
        for (int phaseMs = 0; phaseMs < 400; phaseMs += 13) {
            start(1, 2, Timing.DEFAULT.failoverMs(), Family.IPv4);
            lan.gatewayDropsPings = phaseMs % 2 == 0;
            lan.run(phaseMs);
            holder.crash();
            lan.runUntil(1_500, () -> first.machine.isAnswering(address));
        }
    }

    @Test
    void ofNodesThatLostTheApiServerTogetherTheFirstBackIsGivenNothing() {
        start(Family.IPv4);
        lan.operator.pods.put(address, Set.of(holder.name, first.name));
        lan.run(500);
        lan.nodes.forEach(node -> node.cutFromApi = true);
        lan.run(25_000);
        first.cutFromApi = false;
        lan.run(5_000);
        lan.nodes.forEach(node -> node.cutFromApi = false);
        lan.run(20_000);
        assertNothingMoved();
    }

    @Test
    void aSwitchWhosePortsComeBackOneByOneMovesNothing() {
        start(Family.IPv4);
        lan.nodes.forEach(lan::split);
        lan.run(20_000);
        lan.heal();
        lan.split(holder);
        lan.run(900);
        lan.heal();
        lan.run(5_000);
        assertNothingMoved();
    }

    @ParameterizedTest
    @CsvSource({"1500, 1000, 1000", "1500, 3000, 100", "120, 120, 3", "120, 900, 3"})
    void repliesThatWaitBehindADownloadAreSignsOfLife(long failoverMs, long fullMs, long stepMs) {
        start(1, 3, failoverMs, Family.IPv4);
        while (holder.queueMs < fullMs) {
            holder.queueMs += stepMs;
            lan.run(2 * stepMs);
        }
        // A full queue also drops.
        holder.loss = 0.1;
        lan.run(30_000);
        first.startSpeaker();
        lan.run(30_000);
        assertNothingMoved();

        holder.crash();
        lan.runUntil(fullMs + 3_000, () -> lan.answering(address).size() == 1);
    }

    @ParameterizedTest
    @CsvSource({"1500, 2", "1500, 4", "120, 2", "120, 4"})
    void aStandbyOnALossyLinkTakesNothing(long failoverMs, int nodes) {
        int firstSeed = Integer.getInteger("firstSeed", 0);
        for (int seed = firstSeed; seed < firstSeed + Integer.getInteger("seeds", 5); seed++) {
            start(seed, nodes, failoverMs, Family.IPv4);
            lan.recording = false;
            first.loss = 0.4;
            lan.run(60_000);
            assertNothingMoved();
        }
    }

    @Test
    void aHolderThatSendsAndCannotReceiveIsReplaced() {
        start(Family.IPv4);
        lan.blocked.add(List.of(SimulatedLan.GATEWAY_MAC, holder.link.mac()));
        lan.nodes.forEach(node -> lan.blocked.add(List.of(node.link.mac(), holder.link.mac())));
        lan.runUntil(13_000, () -> first.machine.isAnswering(address));
    }

    @ParameterizedTest
    @ValueSource(longs = {1500, 120})
    void aFirewallThatLimitsPingsIsReportedOnceAndForgottenWhenItGoes(long failoverMs) {
        start(1, 3, failoverMs, Family.IPv4);
        lan.nodes.forEach(node -> node.pingLimit = 5);
        List<List<SpeakerStatus.Peer>> reports = new ArrayList<>();
        lan.run(15_000);
        for (int n = 0; n < 600; n++) {
            lan.run(200);
            reports.add(lan.nodes.stream()
                    .flatMap(node -> node.machine.partners().stream())
                    .toList());
        }
        assertThat(reports).as("%s", lan.log).containsOnly(reports.getFirst());
        assertThat(lan.log.stream().map(line -> line.split(" ", 2)[1]))
                .isNotEmpty()
                .doesNotHaveDuplicates()
                .allMatch(line -> line.contains("limits pings"));
        assertNothingMoved();

        lan.nodes.forEach(node -> node.pingLimit = 0);
        lan.run(10_000);
        assertThat(first.machine.partners()).allMatch(peer -> peer.state() == SpeakerStatus.PeerState.Up);
    }

    @Test
    void nobodyAsksForAMachinesOwnAddressFromNoAddress() {
        start(Family.IPv4);
        lan.gatewayDropsPings = true;
        holder.crash();
        lan.run(10_000);
        assertThat(lan.sent.stream().map(SimulatedLan.Sent::frame))
                .filteredOn(frame ->
                        frame.kind() == Frame.Kind.ASK && !frame.subject().equals(address))
                .isNotEmpty()
                .allMatch(frame -> frame.other() != null);
    }

    @ParameterizedTest
    @CsvSource({"1500, 250", "120, 250", "120, 480"})
    void aDeviceThatAnswersLateKeepsItsAddress(long failoverMs, long delayMs) {
        start(1, 3, failoverMs, Family.IPv4);
        Ip taken = address.plus(1);
        Ip free = address.plus(2);
        lan.strangers.put(taken, Mac.parse("02:aa:aa:aa:aa:aa"));
        lan.strangerDelayMs = delayMs;
        lan.place(taken, 0);
        lan.place(free, 0);
        // The simulated API server is heard every 100 ms.
        lan.runUntil(650, () -> holder.machine.isAnswering(free));
        lan.run(30_000);
        assertThat(lan.claims.get(taken).status().state()).isEqualTo(ClaimStatus.State.Blocked);
        assertThat(lan.clientCache).doesNotContainKey(taken);
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aBondThatSendsFromAMembersMacIsTheSameNode(Family family) {
        start(family);
        Link plain = holder.link;
        holder.link =
                new Link(plain.name(), plain.mac(), plain.subnets(), true, List.of(Mac.parse("02:bb:00:00:00:01")));
        lan.nodes.forEach(SimulatedLan.Node::startSpeaker);
        lan.run(30_000);
        assertNothingMoved();
        assertThat(first.machine.partners()).allMatch(peer -> peer.state() == SpeakerStatus.PeerState.Up);
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aNodeThatShutsDownHandsOverAtOnceWithNoApiServer(Family family) {
        start(family);
        lan.apiUp = false;
        holder.sayGoodbye(Beat.Intent.SHUTTING_DOWN);
        lan.runUntil(5, () -> {
            assertThat(lan.answering(address)).isNotEmpty();
            return holder.machine.addressesToHandOver() == 0;
        });
        assertThat(lan.clientCache).containsEntry(address, first.link.mac());

        // It takes nothing back, and the standby behind it does not wait for it.
        first.crash();
        lan.runUntil(1_500, () -> lan.node(2).machine.isAnswering(address));
        lan.run(5_000);
        assertThat(lan.answering(address)).containsExactly(lan.node(2));
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void whileANewSpeakerIsPulledAStandbyAnswersInTheHoldersName(Family family) {
        start(family);
        holder.sayGoodbye(Beat.Intent.RESTARTING);
        holder.stopSpeaker();
        for (int second = 0; second < 110; second += 10) {
            lan.run(10_000);
            assertThat(clientAsks()).isEqualTo(holder.link.mac());
        }
        holder.startSpeaker();
        lan.run(5_000);
        assertNothingMoved();

        // That patience is over once the new speaker runs.
        holder.stopSpeaker();
        lan.runUntil(15_000, () -> first.machine.isAnswering(address));
    }

    @Test
    void aReplacementThatNeverComesOrANodeThatDiesMeanwhileIsAFailure() {
        start(Family.IPv4);
        lan.apiUp = false;
        holder.sayGoodbye(Beat.Intent.RESTARTING);
        holder.stopSpeaker();
        lan.runUntil(125_000, () -> first.machine.isAnswering(address));

        first.sayGoodbye(Beat.Intent.RESTARTING);
        first.stopSpeaker();
        lan.run(3_000);
        first.crash();
        lan.runUntil(3_000, () -> lan.node(2).machine.isAnswering(address));
    }

    @Test
    void noStandbyAnswersAClientWhileTheHoldersSpeakerDoes() {
        start(Family.IPv4);
        for (int n = 0; n < 100; n++) {
            assertThat(clientAsks()).isEqualTo(holder.link.mac());
            lan.run(77);
        }
        assertThat(lan.sent)
                .filteredOn(sent -> sent.frame().kind() == Frame.Kind.ANSWER)
                .allMatch(sent -> sent.node().equals(holder));
    }
}
