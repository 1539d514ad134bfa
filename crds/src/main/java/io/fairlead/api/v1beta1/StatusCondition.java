package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.api.Finding;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record StatusCondition(
        @Required @JsonPropertyDescription("What the condition is about.")
        String type,

        @Required @JsonPropertyDescription("True or False.") String status,

        @Required @JsonPropertyDescription("The cause, as one word for programs.")
        String reason,

        @Required @JsonPropertyDescription("The cause and the cure, for people.")
        String message,

        @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {
    /** The finding as a condition, which keeps its earlier time stamp while its status stays the same. */
    public static StatusCondition of(Finding finding, List<StatusCondition> before, Instant now) {
        String since = before.stream()
                .filter(old -> old.type.equals(finding.type()) && old.status.equals(finding.status()))
                .map(StatusCondition::lastTransitionTime)
                .findFirst()
                .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
        return new StatusCondition(finding.type(), finding.status(), finding.reason(), finding.message(), since);
    }
}
