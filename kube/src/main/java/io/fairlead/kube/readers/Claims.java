package io.fairlead.kube.readers;

import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.migration.ClaimMigration;
import io.fairlead.model.addresses.Ip;

/** Reads AddressClaims. */
public final class Claims {
    private Claims() {}

    public static Claim facts(AddressClaim resource) {
        return new Claim(
                address(resource),
                version(resource),
                ClaimMigration.specOf(resource.getSpec(), resource.getMetadata().getAnnotations()),
                resource.getStatus(),
                OthersMetadata.isIn(resource.getMetadata()));
    }

    public static Ip address(AddressClaim resource) {
        return Ip.fromResourceName(resource.getMetadata().getName());
    }

    public static long version(AddressClaim resource) {
        return Long.parseLong(resource.getMetadata().getResourceVersion());
    }
}
