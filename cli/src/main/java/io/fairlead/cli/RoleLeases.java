package io.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

/** Tells from their Leases which of Fairlead's roles run. */
public final class RoleLeases {
    public static final String PATH = "apis/coordination.k8s.io/v1/leases";
    /** API servers' clocks differ a little. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(15);

    private static final long SPEAKER_RENEWAL_SECONDS = 10;

    private RoleLeases() {}

    public static OperatorState operator(JsonApi api) {
        Reply leases = api.list(PATH, "fieldSelector", "metadata.name=" + Names.OPERATOR_LEASE);
        if (!leases.ok()) {
            return OperatorState.Unknown;
        }
        return held(leases).findAny().isPresent()
                ? OperatorState.Running
                : leases.items().findAny().isPresent() ? OperatorState.Stopped : OperatorState.Absent;
    }

    /** Those of the speakers that are in touch. The operator, too, stops counting on one before its Lease runs out. */
    public static Stream<JsonNode> renewing(Reply leases) {
        Instant earliest = leases.sentAt().minus(CLOCK_SLACK).minusSeconds(SPEAKER_RENEWAL_SECONDS);
        return held(leases).filter(lease -> renewedAt(lease).isAfter(earliest));
    }

    static Stream<JsonNode> held(Reply leases) {
        Instant earliestEnd = leases.sentAt().minus(CLOCK_SLACK);
        return leases.items().filter(lease -> {
            JsonNode spec = lease.path("spec");
            return !spec.path("holderIdentity").asText("").isEmpty()
                    && spec.hasNonNull("renewTime")
                    && renewedAt(lease)
                            .plusSeconds(spec.path("leaseDurationSeconds").asInt())
                            .isAfter(earliestEnd);
        });
    }

    /** By the API server's clock where it has noted the time, since the holder's may be wrong by hours. */
    private static Instant renewedAt(JsonNode lease) {
        return lease.at("/metadata/managedFields")
                .valueStream()
                .filter(writer -> writer.hasNonNull("time"))
                .map(writer -> Instant.parse(writer.path("time").asText()))
                .max(Comparator.naturalOrder())
                .orElseGet(() -> Instant.parse(lease.at("/spec/renewTime").asText()));
    }
}
