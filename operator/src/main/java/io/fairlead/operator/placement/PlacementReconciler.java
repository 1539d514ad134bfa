package io.fairlead.operator.placement;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.cluster.Claim;
import io.fairlead.operator.cluster.ClaimWriter;
import io.fairlead.operator.cluster.ClusterView;
import io.fairlead.operator.cluster.Ledger;
import io.fairlead.operator.cluster.NodeFacts;
import io.fairlead.operator.cluster.Notice;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each stored claim in line with its pool and the nodes. A new claim is placed as it is made, to save a write. */
public record PlacementReconciler(ClaimWriter claims, Consumer<Notice> notices) {
    private static final Logger LOG = LoggerFactory.getLogger(PlacementReconciler.class);

    public void reconcile(Ip address, ClusterView view) {
        Ledger ledger = claims.ledger();
        Claim claim = ledger.claim(address).orElse(null);
        if (claim == null
                || claim.version() == Claim.UNSTORED
                || claim.spec().services().stream()
                        .anyMatch(member -> ledger.service(member.key()).isEmpty())) {
            return;
        }
        Claim placed = Governance.apply(claim, ledger, view, null);
        if (!placed.equals(claim) && claims.write(placed) && !holder(placed).equals(holder(claim))) {
            LOG.info("{}: holder is now {}, was {}", address, holder(placed), holder(claim));
            NodeFacts former = view.topology().nodes().get(holder(claim));
            Optional.ofNullable(former)
                    .flatMap(
                            new Eligibility(view.topology(), Governance.input(claim, ledger, view.pools(), null))::flaw)
                    .map(flaw -> "%s, so %s has moved to node %s. %s"
                            .formatted(flaw.of(holder(claim)), address, holder(placed), flaw.cure))
                    .filter(_ -> placed.spec().placement().holder() != null)
                    .ifPresent(why -> claim.spec()
                            .services()
                            .forEach(member -> notices.accept(new Notice(member, true, "LeftUnfitNode", why))));
        }
    }

    private static String holder(Claim claim) {
        return requireNonNullElse(claim.spec().placement().holder(), "none");
    }
}
