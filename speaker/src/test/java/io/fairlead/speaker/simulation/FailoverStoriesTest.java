package io.fairlead.speaker.simulation;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Mark;
import io.fairlead.speaker.l2.Timing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FailoverStoriesTest {
    private static final Ip ADDRESS = Ip.parse("10.0.1.1");
    private static final Mac STRANGER = Mac.parse("02:aa:aa:aa:aa:aa");

    static final Timing QUICK = new Timing(120, 2000);

    private SimulatedLan lan;

    private void start(int nodes, boolean apiUp) {
        start(nodes, apiUp, Timing.DEFAULT);
    }

    private void start(int nodes, boolean apiUp, Timing timing) {
        lan = new SimulatedLan(1, nodes, timing);
        lan.place(ADDRESS, 0);
        lan.run(5_000);
        lan.apiUp = apiUp;
        assertHeldBy(0);
        lan.sent.clear();
    }

    private boolean isHeldBy(int node) {
        return lan.answering(ADDRESS).equals(List.of(lan.node(node)))
                && lan.node(node).link.mac().equals(lan.clientCache.get(ADDRESS));
    }

    private void assertHeldBy(int node) {
        assertThat(isHeldBy(node))
                .as("held by node %d alone, not %s; log: %s", node, lan.answering(ADDRESS), lan.log)
                .isTrue();
    }

    private List<SimulatedLan.Node> claimants() {
        return lan.sent.stream()
                .filter(sent ->
                        sent.frame().subject().equals(ADDRESS) && sent.frame().kind() != Frame.Kind.ASK)
                .map(SimulatedLan.Sent::node)
                .distinct()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "2, true, 1500",
        "2, false, 120",
        "3, true, 120",
        "3, false, 1500",
        "8, false, 1500",
        "8, false, 120",
        "3, false, 50",
        "3, false, 5000"
    })
    void theFirstStandbyTakesOverWithinTheFailoverTimeAndKeepsIt(int nodes, boolean apiUp, long failoverMs) {
        start(nodes, apiUp, new Timing(failoverMs, 2000));
        lan.node(0).crash();
        assertThat(lan.runUntil(6_000, () -> isHeldBy(1))).isLessThanOrEqualTo(failoverMs);
        lan.run(5_000);
        lan.node(0).startSpeaker();
        lan.run(30_000);
        assertHeldBy(1);
        assertThat(claimants()).containsExactly(lan.node(1));
    }

    @ParameterizedTest
    @CsvSource({"0", "100", "3000"})
    void aCheckWaitsForTheAnswersThatHaveYetToBeRead(long readLagMs) {
        Ip free = ADDRESS.plus(1);
        lan = new SimulatedLan(1, 1, Timing.DEFAULT);
        lan.node(0).readLagMs = readLagMs;
        lan.strangers.put(ADDRESS, STRANGER);
        lan.place(ADDRESS, 0);
        lan.place(free, 0);
        lan.run(20_000);
        assertThat(claimants()).isEmpty();
        assertThat(lan.claims.get(ADDRESS).status().state()).isEqualTo(ClaimStatus.State.Blocked);
        assertThat(lan.answering(free)).containsExactly(lan.node(0));
    }

    @ParameterizedTest
    @CsvSource({"0", "40", "200", "5000"})
    void afterAPowerCutStandbysThatStartFromTheirFilesAgreeOnOne(int apartMs) {
        start(3, false);
        lan.nodes.forEach(SimulatedLan.Node::crash);
        lan.node(2).startSpeaker(3_000);
        lan.run(apartMs);
        lan.node(1).startSpeaker(3_000);
        lan.run(6_000);

        assertThat(lan.answering(ADDRESS))
                .singleElement()
                .satisfies(holder -> assertThat(lan.clientCache).containsEntry(ADDRESS, holder.link.mac()));
    }

    @Test
    void anUnfitStandbyLetsAFitOneGoFirstAndStillTakesOverAlone() {
        start(3, false);
        lan.node(1).act(speaker -> speaker.setUnfit(true));
        lan.node(0).crash();
        lan.run(3_000);
        assertThat(claimants()).containsExactly(lan.node(2));

        lan.node(2).crash();
        lan.runUntil(2_000, () -> isHeldBy(1));
    }

    @Test
    void aFloatingAddressThatLeavesTheHolderMovesNothing() {
        start(3, false);
        SimulatedLan.Node holder = lan.node(0);
        Subnet floating = Subnet.parse("10.0.0.2/16");
        Ip own = holder.link.subnets().getFirst().address();
        holder.link = new Link(
                holder.link.name(),
                holder.link.mac(),
                List.of(floating, holder.link.subnets().getFirst()),
                true,
                List.of());
        holder.kernelAddresses.add(floating.address());
        lan.nodes.forEach(SimulatedLan.Node::startSpeaker);
        lan.run(5_000);
        assertThat(lan.sent)
                .noneMatch(sent -> sent.atMs() > lan.nowMs - 1_000
                        && sent.frame().subject().equals(own));

        holder.kernelAddresses.remove(floating.address());
        lan.run(20_000);
        assertThat(claimants()).containsExactly(holder);
    }

    @ParameterizedTest
    @CsvSource({"15000, 0, false", "0, 15000, false", "0, 15000, true"})
    void aStarvedStandbyReadsWhatHasArrivedBeforeItJudges(
            long readLagMs, long neighbourLagMs, boolean holderDropsPings) {
        start(3, false);
        lan.node(0).dropsPings = holderDropsPings;
        lan.run(5_000);
        lan.node(1).readLagMs = readLagMs;
        lan.node(1).neighbourLagMs = neighbourLagMs;
        lan.run(60_000);

        assertThat(lan.log)
                .noneMatch(line -> line.contains("node001")
                        && (line.contains("stopped answering") || line.contains("does not answer")));
        assertThat(claimants()).containsExactly(lan.node(0));
    }

    @Test
    void aCheckInWhichTheKernelDroppedFramesIsRepeated() {
        lan = new SimulatedLan(1, 1, Timing.DEFAULT);
        lan.place(ADDRESS, 0);
        lan.runUntil(
                1_000,
                () -> lan.sent.stream()
                                .filter(sent -> sent.frame().subject().equals(ADDRESS))
                                .count()
                        == 3);
        lan.node(0).framesDropped++;
        lan.strangers.put(ADDRESS, STRANGER);
        lan.run(3_000);

        assertThat(claimants()).isEmpty();
    }

    @Test
    void theSecondStandbyTakesOverWhenTheFirstDiesToo() {
        start(4, false);
        lan.node(0).crash();
        lan.node(1).crash();
        lan.runUntil(1_500, () -> isHeldBy(2));
        lan.run(5_000);
        assertThat(claimants()).containsExactly(lan.node(2));
    }

    @Test
    void theSecondStandbyTakesOverWhenTheFirstHasNoSpeaker() {
        start(3, false);
        lan.node(1).stopSpeaker();
        lan.node(0).crash();
        lan.runUntil(3_000, () -> isHeldBy(2));
    }

    @Test
    void aHolderThatWasCutOffSendsNothingForTheAddressOnItsReturn() {
        start(3, false);
        lan.split(lan.node(0));
        lan.run(3_000);
        lan.sent.clear();
        lan.heal();
        lan.run(10_000);
        assertHeldBy(1);
        assertThat(claimants()).containsExactly(lan.node(1));
    }

    @Test
    void aStandbyThatIsCutOffTakesNothing() {
        start(2, false);
        lan.split(lan.node(1));
        lan.run(60_000);
        lan.heal();
        lan.run(20_000);
        assertThat(claimants()).containsExactly(lan.node(0));
    }

    @Test
    void aStandbyThatNeverHeardTheHolderTakesNothing() {
        lan = new SimulatedLan(1, 2, Timing.DEFAULT);
        lan.blocked.addAll(List.of(
                List.of(lan.node(0).link.mac(), lan.node(1).link.mac()),
                List.of(lan.node(1).link.mac(), lan.node(0).link.mac())));
        lan.place(ADDRESS, 0);
        lan.run(60_000);
        assertThat(claimants()).containsExactly(lan.node(0));
    }

    @ParameterizedTest
    @CsvSource({"0, 3, 1", "1, 2, 0"})
    void afterASplitTheSideWithTheClientsKeepsTheAddress(int islander, int otherIslander, int keeper) {
        start(4, false);
        lan.split(lan.node(islander), lan.node(otherIslander));
        lan.run(20_000);
        assertThat(lan.answering(ADDRESS)).hasSize(2);
        lan.heal();
        lan.runUntil(500, () -> isHeldBy(keeper));
        lan.run(20_000);
        assertHeldBy(keeper);
    }

    @Test
    void anIslandsAnnouncementThatCrossesJustAfterTheSplitEndsWinsNothing() {
        for (int splitMs = 1_500; splitMs < 5_000; splitMs += 50) {
            start(3, false);
            lan.split(lan.node(1), lan.node(2));
            lan.run(splitMs);
            assertThat(lan.answering(ADDRESS)).hasSize(2);
            lan.heal();
            lan.run(5_000);
            assertThat(isHeldBy(0)).as("after a split of %d ms", splitMs).isTrue();
        }
    }

    @Test
    void restartsAndPausesMoveNothing() {
        start(3, false);
        for (SimulatedLan.Node node : lan.nodes) {
            node.stopSpeaker();
            lan.run(9_000);
            node.startSpeaker();
            lan.run(1_000);
            node.pause(2_000);
            lan.run(3_000);
        }
        assertHeldBy(0);
        assertThat(claimants()).containsExactly(lan.node(0));
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void theWaitForAnAbsentApiServerTakesNothingFromTheTimeAllowedForARestart(Family family) {
        for (int phaseMs = 0; phaseMs < 3_000; phaseMs += 250) {
            lan = new SimulatedLan(1, 3, Timing.DEFAULT, family);
            Ip address = lan.gateway.plus(256);
            lan.place(address, 0);
            lan.run(5_000 + phaseMs);
            lan.apiUp = false;
            lan.node(0).stopSpeaker();
            lan.run(Timing.RESTART_ALLOWANCE_MS - 100);
            lan.node(0).startSpeaker(3_000);
            lan.run(20_000);
            assertThat(lan.log).noneMatch(line -> line.contains("taking over"));
            assertThat(lan.answering(address)).containsExactly(lan.node(0));
        }
    }

    @Test
    void aSpeakerThatStaysDeadLosesItsAddressWithin15Seconds() {
        for (int phaseMs = 0; phaseMs < 3_000; phaseMs += 250) {
            start(3, false);
            lan.run(phaseMs);
            lan.node(0).stopSpeaker();
            assertThat(lan.runUntil(15_000, () -> isHeldBy(1))).isGreaterThanOrEqualTo(Timing.RESTART_ALLOWANCE_MS);
        }
    }

    @Test
    void aHandoverLeavesNoGap() {
        start(3, true);
        lan.operator.pods.put(ADDRESS, Set.of(lan.node(2).name));
        lan.runUntil(500, () -> {
            assertThat(lan.answering(ADDRESS)).isNotEmpty();
            return isHeldBy(2);
        });
    }

    @Test
    void wherePingsAreDroppedWatchingFallsBackToSlowArp() {
        start(3, false);
        lan.pingsDropped = true;
        lan.run(5_000);
        assertThat(lan.node(1).machine.partners())
                .extracting(SpeakerStatus.Peer::state)
                .containsOnly(SpeakerStatus.PeerState.UpWithoutPing);
        assertQuiet();
        assertHeldBy(0);
        lan.node(0).crash();
        lan.runUntil(8_000, () -> isHeldBy(1));
    }

    @Test
    void atAHundredNodesEachPingsSixPartnersAndSendsUnderFiveArpFramesASecond() {
        lan = new SimulatedLan(1, 100, Timing.DEFAULT);
        IntStream.range(0, 500).forEach(n -> lan.place(ADDRESS.plus(n), n % 100));
        lan.run(5_000);
        assertQuiet();
        Map<SimulatedLan.Node, Long> pings = lan.sent.stream()
                .filter(sent -> sent.frame().kind() == Frame.Kind.PING)
                .collect(groupingBy(SimulatedLan.Sent::node, counting()));
        assertThat(pings.values())
                .hasSize(100)
                .allSatisfy(count -> assertThat(count / 12).isEqualTo(30));
    }

    private void assertQuiet() {
        lan.sent.clear();
        lan.run(12_000);
        Map<SimulatedLan.Node, Long> frames = lan.sent.stream()
                .filter(sent -> sent.frame().kind() != Frame.Kind.PING)
                .collect(groupingBy(SimulatedLan.Sent::node, counting()));
        assertThat(frames.values())
                .isNotEmpty()
                .allSatisfy(count -> assertThat(count / 12.0).isLessThan(4));
    }

    @ParameterizedTest
    @CsvSource({"2000, 1000, 700", "8, 100, 13000"})
    void aTakeoverOfManyAddressesKeepsToTheBurstRate(int rate, int addresses, long limitMs) {
        lan = new SimulatedLan(1, 3, new Timing(150, rate));
        IntStream.range(0, addresses).forEach(n -> lan.place(ADDRESS.plus(n), 0));
        lan.run(5_000 + 8_000L * addresses / rate);
        lan.sent.clear();
        lan.node(0).crash();
        lan.run(limitMs);
        assertThat(lan.clientCache.values())
                .hasSize(addresses)
                .containsOnly(lan.node(1).link.mac());
        assertThat(lan.node(2).machine.addressesAnswered()).isZero();
        Map<Long, Long> bySecond = lan.sent.stream()
                .filter(sent -> sent.frame().to().isGroup())
                .collect(groupingBy(sent -> sent.atMs() / 1000, counting()));
        assertThat(bySecond.values()).allSatisfy(count -> assertThat(count).isLessThanOrEqualTo(rate + 1 + rate / 50));
    }

    @Test
    void aNodeThatALowBurstRateKeepsCheckingIsNotTakenForSilent() {
        lan = new SimulatedLan(1, 3, new Timing(1_500, 8));
        IntStream.range(0, 40).forEach(n -> lan.place(ADDRESS.plus(n), 0));
        lan.run(25_000);
        assertThat(lan.node(0).machine.addressesAnswered()).isEqualTo(40);
        assertThat(lan.claims.values()).allMatch(claim -> claim.placement().term() == 1);
    }

    @Test
    void aNewAddressThatAStrangerHasIsBlockedUntilItIsFree() {
        lan = new SimulatedLan(1, 3, Timing.DEFAULT);
        lan.strangers.put(ADDRESS, STRANGER);
        lan.place(ADDRESS, 0);
        lan.run(20_000);
        assertThat(claimants()).isEmpty();
        assertThat(lan.claims.get(ADDRESS).status())
                .extracting(ClaimStatus::state, ClaimStatus::conflictMac)
                .containsExactly(ClaimStatus.State.Blocked, STRANGER.toString());
        // As a device that naps or reconnects does.
        lan.strangers.clear();
        lan.run(8_000);
        lan.strangers.put(ADDRESS, STRANGER);
        lan.run(5_000);
        assertThat(claimants()).isEmpty();

        lan.strangers.clear();
        lan.runUntil(13_000, () -> isHeldBy(0));
    }

    @Test
    void aLongHeldAddressIsKeptAndTheConflictReportedWhileItLasts() {
        start(3, true);
        lan.strangers.put(ADDRESS, STRANGER);
        lan.runUntil(
                6_000,
                () -> STRANGER.toString()
                        .equals(lan.claims.get(ADDRESS).status().conflictMac()));
        for (int i = 0; i < 100; i++) {
            lan.run(100);
            assertThat(lan.claims.get(ADDRESS).status().conflictMac()).isNotNull();
        }
        assertHeldBy(0);
        lan.strangers.clear();
        lan.runUntil(2_000, () -> lan.claims.get(ADDRESS).status().conflictMac() == null);
    }

    @Test
    void marksFromStrangersMoveNothing() {
        start(3, true);
        lan.transmit(new Frame(
                Frame.Kind.ANNOUNCE, STRANGER, Mac.BROADCAST, ADDRESS, null, new Mark(Mark.Standing.SERVING, 99)));
        lan.transmit(new Frame(
                Frame.Kind.ANNOUNCE,
                lan.node(1).link.mac(),
                Mac.BROADCAST,
                ADDRESS,
                null,
                new Mark(Mark.Standing.SERVING, Integer.MAX_VALUE)));
        lan.run(1_000);
        assertThat(lan.answering(ADDRESS)).containsExactly(lan.node(0));
    }
}
