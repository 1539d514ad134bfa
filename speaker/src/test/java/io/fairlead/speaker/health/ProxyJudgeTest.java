package io.fairlead.speaker.health;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.NodeReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyJudgeTest {
    /** An answer every 2 s: + is healthy, ! is unhealthy, and a dot is none. Each verdict is its first letter. */
    @ParameterizedTest
    @CsvSource({
        "false, +.......+++++, HWWWWWWSWWWWH",
        "false, +......++++++, HWWWWWWWWWWHH",
        "false, +!!!!!!!, HWWWWWWU",
        "false, ........, PPPPPPAA",
        "true, ........, PPPPPPSS"
    })
    void aRestartIsWaitedOutAndSoIsItsAftermath(boolean answeredBefore, String answers, String verdicts) {
        ProxyJudge judge = new ProxyJudge(answeredBefore);
        StringBuilder judged = new StringBuilder();
        for (int n = 0; n < answers.length(); n++) {
            judged.append(
                    judge.judge(answer(answers.charAt(n)), n * 2_000L).name().charAt(0));
        }

        assertThat(judged).hasToString(verdicts);
    }

    @Test
    void afterABootAProxyIsBelievedOnlyOnceItHasHadTimeToWriteItsRules() {
        ProxyJudge judge = new ProxyJudge(true);
        judge.distrustTheFirstAnswers();
        assertThat(judge.judge(ProxyJudge.Answer.HEALTHY, 0)).isEqualTo(NodeReport.ServiceProxy.Wavering);
        assertThat(judge.isStarting()).isTrue();
        assertThat(judge.judge(ProxyJudge.Answer.HEALTHY, 10_000)).isEqualTo(NodeReport.ServiceProxy.Healthy);
        assertThat(judge.isStarting()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"lastUpdated": "t", "currentTime": "t", "healthy": true}                        | true
            {"lastUpdated": "t", "currentTime": "t", "healthy": true, "status": {"IPv4": {}}} | false
            {"lastUpdated": "t", "currentTime": "t"}                                         | false
            ok                                                                               | false
            ''                                                                               | false
            """)
    void kubeProxysBodyTellsWhetherItHasWrittenRules(String body, boolean waits) {
        assertThat(ProxyWatch.awaitsFirstSync(body.getBytes(UTF_8))).isEqualTo(waits);
    }

    @Test
    void aPauseOfTheSpeakersOwnProvesNothing() {
        ProxyJudge judge = new ProxyJudge(true);
        judge.judge(ProxyJudge.Answer.HEALTHY, 0);
        judge.judge(ProxyJudge.Answer.NONE, 2_000);

        assertThat(judge.judge(ProxyJudge.Answer.NONE, 60_000)).isEqualTo(NodeReport.ServiceProxy.Wavering);
    }

    /** As above, with an answer every 10 s, and the first letter of each state of forwarding. */
    @ParameterizedTest
    @CsvSource({"!+, NW", ".!!!+, NNSSW", "+.......+, WWWWWWWSW"})
    void routesWaitForTheFirstRulesAndOutlastARestart(String answers, String states) {
        ProxyJudge judge = new ProxyJudge(true);
        StringBuilder judged = new StringBuilder();
        for (int n = 0; n < answers.length(); n++) {
            judge.judge(answer(answers.charAt(n)), n * 10_000L);
            judged.append(judge.forwarding(n * 10_000L).name().charAt(0));
        }
        assertThat(judged).hasToString(states);
    }

    private static ProxyJudge.Answer answer(char sign) {
        return switch (sign) {
            case '+' -> ProxyJudge.Answer.HEALTHY;
            case '!' -> ProxyJudge.Answer.UNHEALTHY;
            default -> ProxyJudge.Answer.NONE;
        };
    }
}
