package io.fairlead.operator.allocation;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.cluster.Claim;
import io.fairlead.operator.cluster.Refusal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When two Services may have the same address. */
final class Sharing {
    private Sharing() {}

    static Optional<Refusal> obstacle(Claim claim, ClaimMember joining) {
        return claim.othersThan(joining.uid()).stream()
                .flatMap(other -> Stream.ofNullable(obstacle(claim.address(), other, joining)))
                .findFirst();
    }

    private static @Nullable Refusal obstacle(Ip address, ClaimMember other, ClaimMember joining) {
        if (joining.sharingKey() == null || !joining.sharingKey().equals(other.sharingKey())) {
            return inUse(address, other.key());
        }
        List<String> common =
                joining.ports().stream().filter(other.ports()::contains).toList();
        if (!common.isEmpty()) {
            return new Refusal(
                    Reason.PortConflict,
                    "Service %s already uses %s on %s. Change the port, or ask for another address."
                            .formatted(other.key(), common.getFirst(), address));
        }
        if (!Objects.equals(joining.localTo(), other.localTo())) {
            return new Refusal(
                    Reason.TrafficPolicyConflict,
                    "%s cannot be shared with Service %s. Give both externalTrafficPolicy Cluster, or both Local with the same namespace and selector."
                            .formatted(address, other.key()));
        }
        return null;
    }

    static Refusal inUse(Ip address, String service) {
        return new Refusal(
                Reason.AddressInUse,
                "%s belongs to Service %s. Ask for another address, or give both Services the same %s."
                        .formatted(address, service, Names.SHARING_KEY));
    }
}
