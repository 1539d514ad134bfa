package io.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.annotations.ServiceClasses;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells from their Leases which of Fairlead's roles run. */
public final class RoleLeases {
    public static final String PATH = "apis/coordination.k8s.io/v1/leases";
    /** API servers' clocks differ a little. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(15);

    private RoleLeases() {}

    /** The operator's Lease, in whichever namespace it is. */
    public static Reply ofOperator(JsonApi api) {
        return api.list(PATH, "fieldSelector", "metadata.name=" + Names.OPERATOR_LEASE);
    }

    /** What the operator serves, or last served. Whoever may not read its Lease gets the defaults. */
    public static ServiceClasses classes(Reply leases) {
        return leases.items()
                .max(Comparator.comparing(lease -> lease.at("/spec/renewTime").asText()))
                .map(lease -> ServiceClasses.in(Json.map(lease.at("/metadata/annotations"))))
                .orElse(ServiceClasses.DEFAULT);
    }

    public static OperatorState operator(Reply leases) {
        if (!leases.ok()) {
            return OperatorState.Unknown;
        }
        return held(leases).findAny().isPresent()
                ? OperatorState.Running
                : leases.items().findAny().isPresent() ? OperatorState.Stopped : OperatorState.Absent;
    }

    /** How long before the list was sent this Lease of it was last renewed. Empty if nobody has it. */
    public static Optional<Duration> age(JsonNode lease, Instant listedAt) {
        JsonNode spec = lease.path("spec");
        return spec.path("holderIdentity").asText("").isEmpty() || !spec.hasNonNull("renewTime")
                ? Optional.empty()
                : Optional.of(Duration.between(renewedAt(lease), listedAt));
    }

    /** How long the Lease lasts after a renewal. */
    public static Duration term(JsonNode lease) {
        return Duration.ofSeconds(lease.at("/spec/leaseDurationSeconds").asInt());
    }

    static Stream<JsonNode> held(Reply leases) {
        return leases.items()
                .filter(lease -> age(lease, leases.sentAt())
                        .filter(age -> age.compareTo(term(lease).plus(CLOCK_SLACK)) < 0)
                        .isPresent());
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
