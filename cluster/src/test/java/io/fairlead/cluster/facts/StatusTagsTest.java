package io.fairlead.cluster.facts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTagsTest {
    private static Finding said(Reason reason, String message) {
        return Finding.of(Names.ADDRESS_ASSIGNED, reason, message);
    }

    @Test
    void tagsAreReadBackWhateverTheMessageSays() {
        Finding said = said(Reason.Assigned, "Assigned 203.0.113.1 from pool p. (fairlead tunnel on other)");
        var tunnel = new StatusTags.Tunnel("laptop", "1", "node-ports");
        List<Ip> addresses = List.of(Ip.parse("192.0.2.1"), Ip.parse("2001:db8::"));
        List<Finding> conditions = new ArrayList<>(tunnel.tags(said));
        addresses.forEach(address -> conditions.add(StatusTags.assigned(address)));
        conditions.add(said);

        assertThat(StatusTags.in(conditions)).isEqualTo(new StatusTags(addresses, tunnel));
        assertThat(StatusTags.in(conditions).assignedFromPools()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Assigned             | Assigned 192.0.2.1 from pool a. Assigned 2001:db8:: from pool a.                       | 192.0.2.1 2001:db8::
            AssignedOutsidePools | Assigned 192.0.2.1, which is now outside the pools. It is kept.                        | 192.0.2.1
            PoolNotFound         | Correct it. Meanwhile it keeps 192.0.2.1. Meanwhile it keeps 2001:db8::1.              | 192.0.2.1 2001:db8::1
            PoolNotFound         | Correct it. Meanwhile it keeps 192.0.2.1. Giving back 192.0.2.2, granted at version 7. | 192.0.2.1
            Assigned             | Listening on [::1]:80, and reaching the pods through NodePorts. (fairlead tunnel on a) | ::1
            Assigned             | Listening on 127.0.0.1:80, 127.0.0.1:81, and so on. (fairlead tunnel on a)             | 127.0.0.1
            InvalidAddress       | "Assigned 203.0.113.1 x" is not an IP address. Correct it.                             | ''
            InvalidAddress       | "x. Meanwhile it keeps 203.0.113.1." is bad. Meanwhile it keeps 192.0.2.1.             | 192.0.2.1
            Assigned             | Assigned 192.0.2.1 from pool a. The other family waits: "Assigned 203.0.113.1 x".      | 192.0.2.1
            ProviderFailed       | The provider failed: x. Meanwhile it keeps 203.0.113.1.                                | ''
            """)
    void theFirstReleasesSentencesAreReadAndWhatTheyQuoteIsNot(Reason reason, String message, String addresses) {
        assertThat(StatusTags.in(List.of(said(reason, message))).assigned().stream()
                        .map(Ip::toString)
                        .collect(joining(" ")))
                .isEqualTo(addresses);
    }
}
