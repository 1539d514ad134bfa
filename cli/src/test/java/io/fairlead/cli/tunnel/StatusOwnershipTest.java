package io.fairlead.cli.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cli.StatusAuthor;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusOwnershipTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                      |          |           | NOBODY
            192.0.2.1 |          |           | OTHER_ADDRESS
                      | operator |           | OPERATOR_REFUSAL
            127.0.0.1 | me       | 127.0.0.1 | THIS_TUNNEL
            ::1       | me       | ::1       | THIS_TUNNEL
                      | me       |           | THIS_TUNNEL
            127.0.0.1 | you      | 127.0.0.1 | OTHER_TUNNEL
            27.0.0.1  | me       | 127.0.0.1 | OTHER_ADDRESS
                      | me       | 127.0.0.1 | ERASED
            """)
    void tellsWhoWroteAStatus(String address, String writer, String published, StatusAuthor author) {
        Finding said = Finding.of(Names.ADDRESS_ASSIGNED, Reason.Assigned, "");
        List<Finding> conditions = new ArrayList<>(writer == null ? List.of() : List.of(said));
        if (writer != null && !writer.equals("operator")) {
            conditions.addAll(new StatusTags.Tunnel("laptop", writer, "api-server").tags(said));
            Ip.tryParse(published).map(StatusTags::assigned).ifPresent(conditions::add);
        }

        assertThat(StatusAuthor.of(Stream.ofNullable(address).toList(), conditions, "me"))
                .isEqualTo(author);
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
        StatusOwnership ownership = new StatusOwnership();
        long nowMs = 0;
        for (String step : steps.split(" ", -1)) {
            StatusAuthor seen = StatusAuthor.valueOf(step.substring(0, step.length() - 1));
            assertThat(ownership.mayWrite(seen, classless, () -> operatorRuns, nowMs))
                    .as("%s, at %d ms", story, nowMs)
                    .isEqualTo(step.endsWith("+"));
            nowMs += StatusOwnership.OPERATOR_FIRST_MS / 2;
        }
    }
}
