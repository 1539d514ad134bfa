package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.NodeReport.Departure;
import io.fairlead.api.v1beta1.NodeReport.ServiceProxy;
import io.fairlead.cluster.facts.Fitness;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FitnessJudgeTest {
    private static final long LONG_AGO = -100_000;
    private static final NodeReport HEALTHY = NodeReport.NONE.with(ServiceProxy.Healthy);
    private static final FitnessJudge.Conditions WELL = new FitnessJudge.Conditions(false, false, null);

    private final FitnessJudge judge = new FitnessJudge();

    private Fitness network(boolean unavailable, long nowMs) {
        return judge.judge(HEALTHY, true, new FitnessJudge.Conditions(unavailable, false, null), null, nowMs);
    }

    private Fitness proxy(ServiceProxy verdict, long nowMs) {
        return judge.judge(HEALTHY.with(verdict), true, WELL, null, nowMs);
    }

    @Test
    void aNetworkPluginMayRestartAgainAndAgain() {
        for (long startMs = 0; startMs < 100_000; startMs += 25_000) {
            network(true, startMs);
            assertThat(network(true, startMs + 24_000)).isEqualTo(new Fitness(null, true, null, Set.of()));
            assertThat(network(false, startMs + 24_500)).isEqualTo(Fitness.FIT);
        }
    }

    @Test
    void aNetworkThatStaysAwayIsAFlawAndIsNotTrustedAtOnceAfterwards() {
        network(true, 0);
        assertThat(network(true, 25_000).flawFor(LONG_AGO)).contains(Fitness.Flaw.NETWORK_UNAVAILABLE);
        assertThat(network(false, 26_000)).isEqualTo(new Fitness(null, true, null, Set.of()));
        assertThat(network(false, 35_000)).isEqualTo(Fitness.FIT);
    }

    @Test
    void theRulesOfARestartingProxyServeWhatHasNotChanged() {
        proxy(ServiceProxy.Wavering, 0);
        Fitness away = proxy(ServiceProxy.Silent, 59_000);
        assertThat(away.flawFor(LONG_AGO)).isEmpty();
        assertThat(away.flawFor(-1_000)).contains(Fitness.Flaw.PROXY_SILENT);
        assertThat(away.suitsANewAddress()).isFalse();
        assertThat(proxy(ServiceProxy.Silent, 60_000).flawFor(LONG_AGO)).contains(Fitness.Flaw.PROXY_SILENT);
    }

    @Test
    void aProxyThatNeverCameUpAfterARebootHasLeftNoRules() {
        proxy(ServiceProxy.Wavering, 0);
        assertThat(proxy(ServiceProxy.Pending, 20_000).wavering()).isTrue();
        assertThat(proxy(ServiceProxy.Silent, 32_000).flawFor(LONG_AGO)).contains(Fitness.Flaw.PROXY_SILENT);
    }

    @Test
    void eitherSignOfAShutdownCountsAtOnce() {
        assertThat(judge.judge(HEALTHY, true, new FitnessJudge.Conditions(false, true, 0L), null, 0)
                        .flawFor(LONG_AGO))
                .contains(Fitness.Flaw.SHUTTING_DOWN);
        assertThat(judge.judge(HEALTHY.with(Departure.NodeShutdown), true, WELL, null, 0)
                        .flawFor(LONG_AGO))
                .contains(Fitness.Flaw.SHUTTING_DOWN);
    }

    @Test
    void aNodeThatMissesARenewalInAShortOutageMayTryAgainBeforeItsRulesAreStale() {
        Fitness missed = judge.judge(HEALTHY, true, WELL, 0L, 19_000);
        assertThat(missed.suitsANewAddress()).isFalse();
        assertThat(missed.flawFor(9_000)).isEmpty();
        assertThat(judge.judge(HEALTHY, true, WELL, 0L, 28_900).flawFor(9_000)).isEmpty();
        assertThat(judge.judge(HEALTHY, true, WELL, 0L, 29_000).flawFor(9_000)).contains(Fitness.Flaw.STALE_RULES);

        judge.judge(HEALTHY, true, WELL, null, 30_000);
        assertThat(judge.judge(HEALTHY, true, WELL, 30_000L, 47_000).flawFor(31_000))
                .isEmpty();
    }

    @Test
    void aSpeakerThatIsBeingReplacedSaysNothingAboutKubeProxy() {
        judge.judge(HEALTHY, true, WELL, 0L, 17_000);
        assertThat(judge.judge(HEALTHY, true, WELL, 0L, 30_000).flawFor(20_000)).contains(Fitness.Flaw.STALE_RULES);
        assertThat(judge.judge(HEALTHY.with(Departure.Replaced), true, WELL, 0L, 30_000)
                        .flawFor(20_000))
                .isEmpty();
    }
}
