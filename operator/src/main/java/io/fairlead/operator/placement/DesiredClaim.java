package io.fairlead.operator.placement;

import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import io.fairlead.cluster.placement.RoutePlan;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A claim as its pool and the nodes would have it.
 *
 * @param decision why it is placed as it is
 */
public record DesiredClaim(Claim claim, Decision decision) {

    /** {@code fresher} is a Service that the caller knows better than the ledger may. */
    public static DesiredClaim of(Claim claim, Ledger ledger, ClusterView view, @Nullable ServiceFacts fresher) {
        Optional<Pool> pool = view.pools().covering(claim.address());
        ClaimSpec governed = pool.map(found -> found.govern(claim.spec())).orElse(claim.spec());
        List<AddressRange> ranges = pool.map(Pool::ranges).orElse(List.of());
        Predicate<AddressRange> ours =
                prefix -> ranges.stream().anyMatch(range -> range.contains(prefix)) && !ledger.hasStrangerIn(prefix);
        ClaimSpec spec = governed.withRoutes(
                new RoutePlan(view.topology(), input(claim.with(governed), ledger, view.pools(), fresher))
                        .routes(ours, claim.spec().bgp()));
        Decision decision = new Placer(view.topology(), input(claim.with(spec), ledger, view.pools(), fresher))
                .place(ledger::addressesHeldBy);
        boolean confirmed =
                (claim.status() != null && claim.blockedBy().isEmpty()) || (spec.announce() && !spec.answersOnLan());
        boolean usable = ledger.nonHost(claim.address()).isEmpty();
        return new DesiredClaim(
                claim.with(spec.withPlacement(decision.placement()))
                        .withProvisional(claim.provisional() && !(confirmed && usable)),
                decision);
    }

    public static PlacementInput input(Claim claim, Ledger ledger, Pools pools, @Nullable ServiceFacts fresher) {
        List<ServiceFacts> services = claim.spec().services().stream()
                .flatMap(member -> fresher != null && fresher.uid().equals(member.uid())
                        ? Stream.of(fresher)
                        : ledger.service(member.key()).stream())
                .toList();
        Map<String, String> poolLabels =
                pools.named(claim.spec().pool()).map(Pool::labels).orElse(Map.of());
        return PlacementInput.of(claim, poolLabels, services);
    }
}
