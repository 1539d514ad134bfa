package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.operator.cluster.Claim;
import io.fairlead.operator.cluster.Pool;
import io.fairlead.operator.cluster.Pools;
import io.fairlead.operator.cluster.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the AddressAssigned condition. */
final class AssignedMessage {
    private static final String KEEPS = " Meanwhile it keeps ";

    private AssignedMessage() {}

    /**
     * @param decisive the refusal that makes the condition false
     * @param refusals those of every family
     */
    static Finding of(List<Claim> claims, @Nullable Refusal decisive, List<Refusal> refusals, Pools pools) {
        if (decisive != null) {
            String kept =
                    claims.stream().map(claim -> KEEPS + claim.address() + ".").collect(joining());
            return Finding.of(Names.ADDRESS_ASSIGNED, decisive.reason(), decisive.message() + kept);
        }
        String message = Stream.concat(
                        claims.stream().map(claim -> describe(claim, pools)),
                        refusals.stream().map(refusal -> "The other family waits: " + refusal.message()))
                .collect(joining(" "));
        boolean inPools = claims.stream()
                .allMatch(claim -> pools.covering(claim.address()).isPresent());
        return Finding.of(Names.ADDRESS_ASSIGNED, inPools ? Reason.Assigned : Reason.AssignedOutsidePools, message);
    }

    private static String describe(Claim claim, Pools pools) {
        Optional<Pool> pool = pools.covering(claim.address());
        if (pool.isEmpty()) {
            return "Assigned %s, which is now outside the pools. It is kept; add it to a pool again, or move the Service with the annotation %s."
                    .formatted(claim.address(), Names.POOL);
        }
        return "Assigned %s from pool %s%s.%s"
                .formatted(
                        claim.address(),
                        pool.get().name(),
                        claim.isUnchecked()
                                ? ", unchecked: no speaker has looked for another machine that uses it"
                                : "",
                        claim.isUnchecked() && claim.provisional()
                                ? " If one does, the Service will get another address."
                                : "");
    }
}
