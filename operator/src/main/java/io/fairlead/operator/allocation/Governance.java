package io.fairlead.operator.allocation;

import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.operator.placement.Placer;
import io.fairlead.operator.placement.Subject;
import io.fairlead.operator.placement.Topology;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a claim in line with its pool and with the nodes. */
public final class Governance {
    private Governance() {}

    /** @param fresher a Service that the caller knows better than the ledger may */
    static Claim apply(Claim claim, Ledger ledger, Pools pools, Topology topology, @Nullable ServiceFacts fresher) {
        ClaimSpec spec = pools.covering(claim.address())
                .map(pool -> pool.govern(claim.spec()))
                .orElse(claim.spec());
        Placement placement =
                new Placer(topology, subject(claim.with(spec), ledger, pools, fresher)).place(ledger::addressesHeldBy);
        boolean confirmed = claim.status() != null && claim.blockedBy().isEmpty();
        return claim.with(spec.withPlacement(placement)).withProvisional(claim.provisional() && !confirmed);
    }

    public static Subject subject(Claim claim, Ledger ledger, Pools pools, @Nullable ServiceFacts fresher) {
        List<Map<String, String>> serviceLabels = claim.spec().services().stream()
                .flatMap(member -> fresher != null && fresher.uid().equals(member.uid())
                        ? Stream.of(fresher)
                        : ledger.service(member.key()).stream())
                .map(ServiceFacts::labels)
                .toList();
        Map<String, String> poolLabels =
                pools.named(claim.spec().pool()).map(Pool::labels).orElse(Map.of());
        return new Subject(claim.address(), claim.spec(), claim.status(), poolLabels, serviceLabels);
    }
}
