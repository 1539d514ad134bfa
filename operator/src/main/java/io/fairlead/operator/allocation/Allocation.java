package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.conditions.StatusTags;
import io.fairlead.operator.cluster.Claim;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Service's status is to say.
 *
 * @param claims those whose addresses it has
 * @param inherited addresses from another load balancer that stay until Fairlead has one to give
 * @param assigned null while there is no news, as during a conflict check
 * @param complete false if it is worth asking again when an address is freed
 */
public record Allocation(
        List<Claim> claims, List<Ip> inherited, @Nullable Finding assigned, boolean complete) {
    /** The condition, and a tag for each address that Fairlead gave, which outlives a claim deleted by hand. */
    public List<Finding> findings() {
        return Stream.concat(
                        Stream.ofNullable(assigned), claims.stream().map(claim -> StatusTags.assigned(claim.address())))
                .toList();
    }

    public List<Ip> addresses() {
        return Stream.concat(claims.stream().map(Claim::address), inherited.stream())
                .toList();
    }
}
