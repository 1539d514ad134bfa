package io.fairlead.operator.cluster;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An AddressClaim as last seen.
 *
 * @param version its resourceVersion, or {@link #UNSTORED} if writing it means creating it
 * @param provisional whether the address was given out unchecked, and so may yet be exchanged for another
 */
public record Claim(
        Ip address, long version, ClaimSpec spec, @Nullable ClaimStatus status, boolean provisional) {
    public static final long UNSTORED = 0;

    public Claim with(ClaimSpec changed) {
        return new Claim(address, version, changed, status, provisional);
    }

    public Claim withProvisional(boolean changed) {
        return new Claim(address, version, spec, status, changed);
    }

    /** Whether a speaker has yet to look for another machine that uses the address. */
    public boolean isUnchecked() {
        return spec.conflictCheck() && spec.announce() && status == null;
    }

    public Optional<ClaimMember> member(String uid) {
        return spec.services().stream()
                .filter(member -> member.uid().equals(uid))
                .findFirst();
    }

    public List<ClaimMember> othersThan(String uid) {
        return spec.services().stream()
                .filter(member -> !member.uid().equals(uid))
                .toList();
    }

    public Claim withMember(ClaimMember joined) {
        List<ClaimMember> members = new ArrayList<>(spec.services());
        members.replaceAll(member -> member.uid().equals(joined.uid()) ? joined : member);
        if (!members.contains(joined)) {
            members.add(joined);
        }
        return with(spec.withServices(List.copyOf(members)));
    }

    /** The MAC of the machine that had the address before any node announced it. */
    public Optional<String> blockedBy() {
        return Optional.ofNullable(status)
                .filter(report -> report.state() == ClaimStatus.State.Blocked)
                .map(ClaimStatus::conflictMac);
    }

    /** Whether the node that acts for the address has yet to report. */
    public boolean awaitsReport() {
        Placement placement = spec.placement();
        return placement.reporter() != null && !placement.isCarriedOutBy(status);
    }
}
