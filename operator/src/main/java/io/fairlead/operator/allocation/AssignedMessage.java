package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.dhcp.DhcpWords;
import io.fairlead.operator.pools.DhcpLeaseFacts;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.pools.Prefixes;
import io.fairlead.operator.pools.Refusal;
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
     * @param retiring a sentence for each old address that still works
     * @param slips what the user meant to ask for, and asked for in a way that is not read
     */
    static Finding of(
            List<Claim> claims,
            @Nullable Refusal decisive,
            List<Refusal> refusals,
            List<String> retiring,
            List<String> slips,
            AddressRequest request,
            Pools pools) {
        String afterword = Stream.concat(retiring.stream(), slips.stream())
                .map(" "::concat)
                .collect(joining());
        if (decisive != null) {
            String kept =
                    claims.stream().map(claim -> KEEPS + claim.address() + ".").collect(joining());
            return Finding.of(Names.ADDRESS_ASSIGNED, decisive.reason(), decisive.message() + kept + afterword);
        }
        List<DhcpLeaseFacts> leases = claims.stream()
                .flatMap(claim -> pools.leases().boundTo(claim.address()).stream())
                .toList();
        List<Refusal> warnings = leases.stream()
                .flatMap(lease -> DhcpWords.warnings(
                        lease, request.addressOf(Family.IPv4).orElse(null))
                        .stream())
                .toList();
        String message = Stream.of(
                        claims.stream()
                                .map(claim -> describe(claim, request, pools)
                                        + pools.leases()
                                                .boundTo(claim.address())
                                                .map(lease -> " " + DhcpWords.describe(lease))
                                                .orElse("")),
                        warnings.stream().map(Refusal::message),
                        refusals.stream().map(refusal -> "The other family waits: " + refusal.message()))
                .flatMap(sentences -> sentences)
                .collect(joining(" "));
        boolean inPools = claims.stream()
                .allMatch(claim -> pools.covering(claim.address()).isPresent());
        Reason fine = warnings.stream()
                .map(Refusal::reason)
                .findFirst()
                .orElse(slips.isEmpty() ? Reason.Assigned : Reason.AssignedWithWarnings);
        return Finding.of(Names.ADDRESS_ASSIGNED, inPools ? fine : Reason.AssignedOutsidePools, message + afterword);
    }

    private static String describe(Claim claim, AddressRequest request, Pools pools) {
        Optional<Pool> pool = pools.covering(claim.address());
        boolean prefixGone = pools.named(claim.spec().pool())
                .filter(last -> last.lan().hasSuffixOf(claim.address())
                        && last.lan().prefixes().current() == null)
                .isPresent();
        if (pool.isEmpty() && prefixGone) {
            return "Assigned %s, whose prefix is gone. It keeps that until a new prefix comes. %s"
                    .formatted(claim.address(), Prefixes.NONE_HELD);
        }
        if (pool.isEmpty()) {
            return "Assigned %s, which is now outside the pools. It is kept; %s, or %s."
                    .formatted(
                            claim.address(),
                            pools.leases()
                                    .boundTo(claim.address())
                                    .map(lease -> "give pool %s its spec.dhcp again"
                                            .formatted(lease.owner().pool()))
                                    .orElse("add it to a pool again"),
                            request.addresses().contains(claim.address())
                                    ? "change the pin in %s or spec.loadBalancerIP".formatted(Names.ADDRESSES)
                                    : "move the Service with the annotation " + Names.POOL);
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
