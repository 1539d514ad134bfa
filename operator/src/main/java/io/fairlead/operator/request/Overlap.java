package io.fairlead.operator.request;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Suffixes;
import io.fairlead.model.text.Durations;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a Service's old addresses working for a time, while clients still have them from DNS.
 *
 * @param fault why the annotation cannot be read
 */
public record Overlap(Duration length, @Nullable Refusal fault) {
    private static final Duration LONGEST = Duration.ofDays(7);
    /** For each family, so that a Service which keeps moving cannot drain its pool. */
    private static final int MOST_KEPT = 2;

    /**
     * An old address, and how long it has yet to work.
     *
     * @param fading whether it stays in any case, because the nodes still hold its prefix
     */
    public record Retiring(Claim claim, Duration left, boolean fading) {}

    public static Overlap of(Applicant applicant) {
        String typed = applicant.annotations().getOrDefault(Names.ADDRESS_OVERLAP, "");
        if (typed.isBlank()) {
            return new Overlap(Duration.ZERO, null);
        }
        return Durations.parse(typed)
                .filter(length -> length.compareTo(LONGEST) <= 0)
                .map(length -> new Overlap(length, null))
                // A slip of the finger must not end an overlap that is under way.
                .orElseGet(() -> new Overlap(
                        LONGEST,
                        new Refusal(
                                Reason.InvalidAnnotation,
                                "%s is %s. Use a time of up to 7d, such as 10m or 1h30m."
                                        .formatted(Names.ADDRESS_OVERLAP, Text.quote(typed)))));
    }

    /**
     * Those addresses in the status that one of {@code current} has replaced, the latest first.
     *
     * @param hold gives the claim of an address, if the Service may still have it
     * @param fading whether an address is under a prefix that has been replaced
     */
    public List<Retiring> retiring(
            Applicant applicant, List<Claim> current, Function<Ip, Optional<Claim>> hold, Predicate<Ip> fading) {
        return current.stream()
                .flatMap(successor -> applicant.facts().addresses().stream()
                        .filter(old -> old.family() == successor.address().family()
                                && !old.equals(successor.address())
                                && applicant.assignedEarlier().contains(old))
                        .flatMap(old -> hold.apply(old).stream())
                        .filter(claim -> claim.blockedBy().isEmpty())
                        .map(claim -> new Retiring(
                                claim,
                                length.minus(applicant.replacedAgo().getOrDefault(claim.address(), Duration.ZERO)),
                                fading.test(claim.address())
                                        && Suffixes.of(claim.address()).equals(Suffixes.of(successor.address()))))
                        .filter(each -> each.left.isPositive() || each.fading)
                        .sorted(Comparator.comparing(Retiring::left).reversed())
                        .limit(MOST_KEPT))
                .toList();
    }

    public String describe(Retiring old) {
        if (old.fading) {
            return "Its old address %s goes on working while the nodes hold that prefix."
                    .formatted(old.claim.address());
        }
        return "Its old address %s goes on working%s."
                .formatted(
                        old.claim.address(),
                        fault == null ? " for " + Durations.write(length) + " after the change" : "");
    }
}
