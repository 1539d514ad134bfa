package io.fairlead.operator.dhcp.facts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A DHCPLease as last seen.
 *
 * @param key its name with a slash for the first dot, which as a rule is the namespace/name of the Service that it was made for
 * @param granted the address of its last grant, which may no longer hold
 * @param offer the address that a server has on offer
 */
public record DhcpLeaseFacts(
        String key,
        String version,
        Map<String, String> audience,
        DhcpLeaseSpec.Owner owner,
        DhcpLeaseSpec spec,
        @Nullable DhcpLeaseStatus status,
        @Nullable Ip granted,
        @Nullable Ip offer) {
    public static DhcpLeaseFacts of(
            String key,
            String version,
            Map<String, String> labels,
            DhcpLeaseSpec spec,
            @Nullable DhcpLeaseStatus status) {
        DhcpLeaseStatus.Grant grant = status == null ? null : status.grant();
        return new DhcpLeaseFacts(
                key,
                version,
                Audience.among(labels),
                requireNonNull(spec.owner()),
                spec,
                status,
                grant == null ? null : Ip.parse(grant.address()),
                status == null ? null : Ip.tryParse(status.offer()).orElse(null));
    }

    public static String nameOf(String key) {
        return key.replace('/', '.');
    }

    /** No dot may stand in a namespace, or in a Service's name. */
    public static String keyOf(String name) {
        return name.replaceFirst("\\.", "/");
    }

    public static String serviceOf(String key) {
        return key.split("\\.", 2)[0];
    }

    /** Those after the first are for a Service that has left its lease to others that shared it. */
    public static Stream<String> keysFor(String service) {
        return Stream.iterate(1, number -> number + 1).map(number -> number == 1 ? service : service + "." + number);
    }

    /** What its MAC derives from. One that does not say counts as its Service's own. */
    public String identity() {
        return requireNonNullElse(owner.identity(), serviceOf(key));
    }

    /** Whether its MAC is the Service's own, or the Service has its sharing key. */
    public boolean isMeantFor(String service, @Nullable String sharingKey) {
        return identity().equals(service) || Objects.equals(sharingKey, owner.sharingKey());
    }

    /** Whether a Service with this key and this request is to share it, as far as its ports allow. */
    public boolean isOpenTo(String service, @Nullable String sharingKey, @Nullable Ip wish, boolean acrossNamespaces) {
        return sharingKey != null
                && sharingKey.equals(owner.sharingKey())
                && (acrossNamespaces || key.startsWith(service.substring(0, service.indexOf('/') + 1)))
                && (wish == null || spec.wish() == null || spec.release() || asksFor(wish));
    }

    /** Whether it has the address, or the server was asked for it. */
    public boolean asksFor(@Nullable Ip wish) {
        return wish != null && (wish.equals(granted) || wish.toString().equals(spec.wish()));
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
