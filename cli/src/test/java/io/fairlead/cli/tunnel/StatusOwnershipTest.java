package io.fairlead.cli.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusOwnershipTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "          |                                                     | false | NOBODY",
                "192.0.2.1 |                                                     | false | OTHER_ADDRESS",
                "          | There is no pool.                                   | false | OPERATOR_REFUSAL",
                "127.0.0.1 | Listening on 127.0.0.1:80. (fairlead tunnel on me)  | true  | THIS_TUNNEL",
                "::1       | Listening on [::1]:80. (fairlead tunnel on me)      | true  | THIS_TUNNEL",
                "          | The port is taken. (fairlead tunnel on me)          | false | THIS_TUNNEL",
                "127.0.0.1 | Listening on 127.0.0.1:80. (fairlead tunnel on you) | true  | OTHER_TUNNEL",
                "27.0.0.1  | Listening on 127.0.0.1:80. (fairlead tunnel on me)  | true  | OTHER_ADDRESS",
                "          | Listening on 127.0.0.1:80. (fairlead tunnel on me)  | true  | ERASED"
            })
    void tellsWhoWroteAStatus(String address, String message, boolean assigned, StatusAuthor owner) {
        assertThat(StatusAuthor.of(Stream.ofNullable(address).toList(), message, assigned, "me"))
                .isEqualTo(owner);
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(
            delimiter = '|',
            value = {
                "false | true  | NOBODY+                                      | its own class is served at once",
                "true  | false | NOBODY+                                      | so is no class, with no operator",
                "true  | true  | NOBODY- NOBODY- NOBODY+                      | an operator gets the first turn",
                "true  | true  | NOBODY- OPERATOR_REFUSAL- OPERATOR_REFUSAL-  | and keeps a Service that it cannot serve yet",
                "true  | false | OPERATOR_REFUSAL+                            | unless it is gone",
                "true  | false | OTHER_ADDRESS- OTHER_ADDRESS- OTHER_ADDRESS- | an address stays through an operator's outage",
                "true  | true  | THIS_TUNNEL+ THIS_TUNNEL+ ERASED-            | an operator that starts gets its turn too",
                "true  | false | NOBODY+ ERASED+ ERASED+ ERASED- ERASED-      | a controller that keeps erasing the address wins",
                "false | true  | OTHER_TUNNEL+ THIS_TUNNEL+ OTHER_TUNNEL- NOBODY+ | another tunnel is replaced only once"
            })
    void neverFights(boolean classless, boolean operatorRuns, String steps, String story) {
        StatusOwnership tenure = new StatusOwnership();
        long nowMs = 0;
        for (String step : steps.split(" ", -1)) {
            StatusAuthor seen = StatusAuthor.valueOf(step.substring(0, step.length() - 1));
            assertThat(tenure.mayWrite(seen, classless, () -> operatorRuns, nowMs))
                    .as("%s, at %d ms", story, nowMs)
                    .isEqualTo(step.endsWith("+"));
            nowMs += StatusOwnership.OPERATOR_FIRST_MS / 2;
        }
    }
}
