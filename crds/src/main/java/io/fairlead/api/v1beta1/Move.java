package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fairlead.model.claim.MoveCause;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** One change of the node that answers for an address. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Move(
        @Required
        @Pattern("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ$")
        @JsonPropertyDescription("When the operator recorded it.")
        String time,

        @JsonPropertyDescription("The node that the address left. Unset if none answered.") @Nullable
        String from,

        @JsonPropertyDescription("The node that it went to. Unset if none could take it.") @Nullable
        String to,

        @Required @JsonPropertyDescription("Why it moved, such as Takeover or Cordoned.")
        String cause) {

    public static Move of(Instant at, @Nullable String from, @Nullable String to, String cause) {
        return new Move(at.truncatedTo(ChronoUnit.SECONDS).toString(), from, to, cause);
    }

    public Instant at() {
        return Instant.parse(time);
    }

    /** Completes "It moved because", even for a cause that only a later release knows. */
    public String why() {
        return MoveCause.named(cause)
                .map(known -> known.describe(String.valueOf(from), String.valueOf(to)))
                .orElse("of " + cause);
    }
}
