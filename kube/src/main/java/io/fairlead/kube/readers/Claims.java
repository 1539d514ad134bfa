package io.fairlead.kube.readers;

import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.MoveHistory;
import java.util.Map;

/** Reads AddressClaims. */
public final class Claims {
    private Claims() {}

    public static Claim facts(AddressClaim resource) {
        Map<String, String> notes = resource.getMetadata().getAnnotations();
        return new Claim(
                address(resource),
                version(resource),
                resource.getSpec(),
                resource.getStatus(),
                notes.containsKey(Names.PROVISIONAL),
                notes.containsKey(Names.RESERVED),
                MoveHistory.parse(notes.get(Names.MOVES)),
                OthersMetadata.isIn(resource.getMetadata()));
    }

    public static Ip address(AddressClaim resource) {
        return Ip.fromResourceName(resource.getMetadata().getName());
    }

    public static long version(AddressClaim resource) {
        return Long.parseLong(resource.getMetadata().getResourceVersion());
    }
}
