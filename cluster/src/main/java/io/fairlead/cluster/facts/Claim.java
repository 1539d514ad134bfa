package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.MoveHistory;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An AddressClaim as last seen.
 *
 * @param version its resourceVersion, or {@link #UNSTORED} if writing it means creating it
 * @param adorned whether others have put something on it, such as a label or a finalizer, which a write must keep
 */
public record Claim(
        Ip address, long version, ClaimSpec spec, @Nullable ClaimStatus status, boolean adorned) {
    public static final long UNSTORED = 0;

    /** Resource versions are numbers of any length. */
    private static final Comparator<String> BY_AGE =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    /** One on which others have put nothing. */
    public Claim(Ip address, long version, ClaimSpec spec, @Nullable ClaimStatus status) {
        this(address, version, spec, status, false);
    }

    /** One that has no Service and no node yet. */
    public static Claim blank(Ip address, String pool) {
        ClaimSpec spec = new ClaimSpec(address.toString(), pool, List.of(), true, true, Placement.NOWHERE);
        return new Claim(address, UNSTORED, spec, null);
    }

    public boolean provisional() {
        return spec.provisional();
    }

    public boolean reserved() {
        return spec.reserved();
    }

    public Claim with(ClaimSpec changed) {
        return new Claim(address, version, changed, status, adorned);
    }

    public Claim with(MoveHistory changed) {
        return with(spec.withPast(spec.provisional(), spec.reserved(), changed));
    }

    public Claim withProvisional(boolean changed) {
        return with(spec.withPast(changed, spec.reserved(), spec.moveHistory()));
    }

    /** What is left of the claim once its last Service has gone. No node answers for it. */
    public Claim asReservation() {
        Placement nowhere = new Placement(
                null, List.of(), null, spec.placement().announcers(status).term(), Map.of());
        ClaimSpec kept = new ClaimSpec(spec.address(), spec.pool(), spec.services(), false, false, nowhere);
        return new Claim(address, version, kept.withPast(false, true, MoveHistory.NONE), null, adorned);
    }

    /** Whether a speaker has yet to look for another machine that uses the address. */
    public boolean isUnchecked() {
        return spec.conflictCheck() && spec.announce() && status == null;
    }

    /** The Service that has had the address longest. */
    public ClaimMember firstOwner() {
        return spec.services().getFirst();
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

    /** A stale view of the Service never sets its grant back, which could then be released while it is on its way. */
    public Claim withMember(ClaimMember seen) {
        ClaimMember joined = member(seen.uid())
                .map(ClaimMember::grantedAt)
                .filter(recorded -> BY_AGE.compare(recorded, seen.grantedAt()) > 0)
                .map(seen::grantedAt)
                .orElse(seen);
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

    /** The node that answers for the address now, which after a takeover is not the one that was placed. */
    public @Nullable String holder() {
        return spec.placement().announcers(status).holder();
    }

    /** Whether routers send its traffic through several nodes at once. */
    public boolean spreads() {
        return spec.bgp() != null && spec.bgp().spreads();
    }

    /** Whether the node that acts for the address has yet to report. */
    public boolean awaitsReport() {
        Placement placement = spec.placement();
        return placement.reporter() != null && !placement.isCarriedOutBy(status);
    }
}
