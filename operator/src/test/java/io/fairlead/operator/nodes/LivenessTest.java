package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.time.Timers;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LivenessTest {
    private final Liveness liveness = new Liveness();

    @ParameterizedTest
    @CsvSource({
        "39999, Unheard, RESPONSIVE",
        "1000, Down, DOUBTFUL",
        "40000, Up, CUT_FROM_API",
        "40000, Unheard, SILENT",
        "40000, SpeakerSilent, SILENT"
    })
    void theLeaseIsWeighedAgainstThePeers(long nowMs, SpeakerStatus.PeerState seenAs, NodeFacts.Health expected) {
        liveness.leaseRenewed("a", false, 0);
        assertThat(liveness.health("a", Set.of(seenAs), nowMs)).isEqualTo(expected);
    }

    @Test
    void aLeaseThatLooksOldAtFirstSightGetsItsFullTime() {
        liveness.leaseRenewed("a", true, 0);
        assertThat(liveness.health("a", Set.of(), 39_000)).isEqualTo(NodeFacts.Health.DOUBTFUL);
        liveness.leaseRenewed("a", true, 39_000);
        assertThat(liveness.health("a", Set.of(), 70_000)).isEqualTo(NodeFacts.Health.RESPONSIVE);
    }

    @Test
    void aSpeakerThatOwesAReportIsOverdueUnlessItIsWorkingThroughOthers() {
        Stream.of("busy", "mute").forEach(node -> liveness.leaseRenewed(node, false, 0));
        for (long now = 0; now <= Liveness.REPORT_TIMEOUT_MS; now += 500) {
            liveness.reported("busy");
            liveness.tick(Set.of("busy", "mute"), now);
        }
        assertThat(liveness.health("busy", Set.of(), 3_000)).isEqualTo(NodeFacts.Health.RESPONSIVE);
        assertThat(liveness.health("mute", Set.of(), 3_000)).isEqualTo(NodeFacts.Health.OVERDUE);
    }

    @Test
    void theFirstSpeakerBackFromAnOutageIsNotGivenTheOthersAddresses() {
        liveness.leaseRenewed("a", false, 0);
        liveness.leaseRenewed("a", false, 60_000);
        assertThat(liveness.health("a", Set.of(), 60_000)).isEqualTo(NodeFacts.Health.DOUBTFUL);
    }

    @ParameterizedTest
    @CsvSource({"300", "5000", "10400"})
    void speakersThatAreCutOffTogetherFallOutOfTouchTogether(long secondRenewsMs) {
        liveness.leaseRenewed("first", false, 0);
        liveness.leaseRenewed("second", false, secondRenewsMs);
        for (long nowMs = secondRenewsMs; nowMs < 60_000; nowMs += 100) {
            assertThat(liveness.outOfTouchSince("first", nowMs).isPresent())
                    .isEqualTo(liveness.outOfTouchSince("second", nowMs).isPresent())
                    .isEqualTo(nowMs >= secondRenewsMs + Timers.IN_USE.outOfTouchMs());
        }
    }

    @Test
    void aSpeakerIsOutOfTouchOnceAnotherHasOutlastedIt() {
        liveness.leaseRenewed("cut", false, 0);
        liveness.leaseRenewed("other", false, 13_000);
        assertThat(liveness.outOfTouchSince("cut", 16_900)).isEmpty();
        assertThat(liveness.outOfTouchSince("cut", 17_000)).contains(0L);
    }

    @Test
    void renewalsDoNotExcuseASpeakerThatNeverReports() {
        Liveness judge = new Liveness();
        for (long nowMs = 0; nowMs < Liveness.START_MS; nowMs += 10_000) {
            judge.leaseRenewed("mute", false, nowMs);
            judge.tick(Set.of("mute"), nowMs);
            assertThat(judge.stuck(nowMs)).isEmpty();
        }
        assertThat(judge.stuck(Liveness.START_MS)).containsExactly("mute");
        judge.reported("mute");
        assertThat(judge.stuck(Liveness.START_MS)).isEmpty();
    }
}
