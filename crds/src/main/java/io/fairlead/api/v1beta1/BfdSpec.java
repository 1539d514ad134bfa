package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record BfdSpec(
        @Min(10)
        @Max(60_000)
        @JsonPropertyDescription("The shortest time between the router's packets, in milliseconds. Unset means 300.")
        @Nullable
        Integer receiveInterval,

        @Min(10)
        @Max(60_000)
        @JsonPropertyDescription("The time between the node's packets, in milliseconds. Unset means 300.")
        @Nullable
        Integer transmitInterval,

        @Min(2)
        @Max(255)
        @JsonPropertyDescription("How many of the node's packets in a row the router may miss. Unset means 3.")
        @Nullable
        Integer detectMultiplier,

        @JsonPropertyDescription("Whether the node waits for the router's first packet.") @Nullable
        Boolean passiveMode,

        @Min(1)
        @Max(254)
        @JsonPropertyDescription("The lowest TTL that a multihop session accepts. Unset accepts any.")
        @Nullable
        Integer minimumTtl) {

    public static final int USUAL_INTERVAL_MS = 300;

    public static BfdSpec every(@Nullable Integer intervalMs) {
        return new BfdSpec(intervalMs, intervalMs, null, null, null);
    }

    public int receiveMs() {
        return requireNonNullElse(receiveInterval, USUAL_INTERVAL_MS);
    }

    public int transmitMs() {
        return requireNonNullElse(transmitInterval, USUAL_INTERVAL_MS);
    }

    public int multiplier() {
        return requireNonNullElse(detectMultiplier, 3);
    }

    /** Any TTL unless the user asks for more, because BIRD sends multihop packets with the system's default. */
    public int leastTtl() {
        return requireNonNullElse(minimumTtl, 1);
    }
}
