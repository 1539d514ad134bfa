package io.fairlead.operator.claims;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says when reservations are over. The time runs from when this operator first saw each, so no clock need be right. */
public final class Reservations {
    static final Duration TERM = Duration.ofMinutes(5);

    private final Map<Claim, Long> seenAtMs = new HashMap<>();

    public static String describe(Ip address, ClaimMember owner) {
        return "%s is reserved for %d minutes, in case Service %s comes back. Deleting the AddressClaim %s frees it at once."
                .formatted(address, TERM.toMinutes(), owner.key(), address.resourceName());
    }

    /** Takes all that there are now. */
    public List<Claim> expired(List<Claim> current, long nowMs) {
        seenAtMs.keySet().retainAll(Set.copyOf(current));
        return current.stream()
                .filter(each -> nowMs - seenAtMs.computeIfAbsent(each, _ -> nowMs) >= TERM.toMillis())
                .toList();
    }
}
