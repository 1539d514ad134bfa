package io.fairlead.operator.cluster;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Service's DHCPLease as last seen.
 *
 * @param granted the address of its last grant, which may no longer hold
 * @param offer the address that a server has on offer
 */
public record LanLease(
        String version,
        Map<String, String> audience,
        DhcpLeaseSpec.Owner owner,
        DhcpLeaseSpec spec,
        @Nullable DhcpLeaseStatus status,
        @Nullable Ip granted,
        @Nullable Ip offer) {
    public static LanLease of(
            String version, Map<String, String> labels, DhcpLeaseSpec spec, @Nullable DhcpLeaseStatus status) {
        DhcpLeaseStatus.Grant grant = status == null ? null : status.grant();
        return new LanLease(
                version,
                Audience.among(labels),
                requireNonNull(spec.owner()),
                spec,
                status,
                grant == null ? null : Ip.parse(grant.address()),
                status == null ? null : Ip.tryParse(status.offer()).orElse(null));
    }

    /** Takes namespace/name, in neither of which a dot may stand. */
    public static String nameFor(String service) {
        return service.replace('/', '.');
    }

    public boolean isIn(DhcpLeaseStatus.State state) {
        return status != null && status.state() == state;
    }

    /**
     * The address, while it may be used. That is the speaker's word and never a matter of the clock, because speakers go
     * on renewing while the API server is away.
     */
    public Optional<Ip> bound() {
        return Optional.ofNullable(granted).filter(_ -> isIn(DhcpLeaseStatus.State.Bound) && !spec.release());
    }
}
