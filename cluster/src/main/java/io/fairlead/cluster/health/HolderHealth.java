package io.fairlead.cluster.health;

import static io.fairlead.cluster.health.AddressHealth.finding;
import static io.fairlead.cluster.health.AddressHealth.warning;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.placement.Candidate;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of an address's health that depends on the one node that holds it. */
final class HolderHealth {
    static final String OUTSIDE_SUBNETS = "PoolOutsideSubnets";

    private final AddressFacts facts;
    private final Ip address;
    private final Placement placement;
    private final @Nullable Decision decision;
    private final @Nullable NodeFacts holder;

    HolderHealth(AddressFacts facts) {
        this.facts = facts;
        address = facts.address();
        placement = facts.claim().placement();
        decision = facts.decision();
        String name = placement.announcers(facts.status()).holder();
        holder = name == null ? null : facts.nodes().get(name);
    }

    Optional<Finding> announced() {
        if (!facts.claim().announce()) {
            return finding(
                    Reason.AnnouncementOff,
                    "Pool %s has announce false, so no node answers for %s."
                            .formatted(facts.claim().pool(), address));
        }
        if (placement.holder() == null) {
            return Optional.ofNullable(decision).map(Decision::deadEnd);
        }
        if (holder == null) {
            return Optional.empty();
        }
        ClaimStatus status = facts.status();
        boolean reported = placement.isCarriedOutBy(status);
        if (holder.health() == NodeFacts.Health.SILENT || (!reported && !holder.mayYetReport())) {
            return finding(
                    Reason.SpeakerSilent,
                    "The speaker on %s, which holds %s, is silent%s. %s"
                            .formatted(
                                    holder.name(),
                                    address,
                                    mustStay(holder) ? ", and no other node can take over" : "",
                                    NodeFacts.CHECK_SPEAKERS));
        }
        Optional<Fitness.Flaw> flaw = holder.fitness().flawFor(facts.endpointsChangedMs());
        if (flaw.isPresent()) {
            // An address that is about to leave the node has no fault, since a passing False would set off alerts.
            return decision == null || mustStay(holder)
                    ? finding(Reason.NodeUnfit, unfit(holder, flaw.get()))
                    : Optional.empty();
        }
        if (status == null || !reported || holder.health() == NodeFacts.Health.DOUBTFUL) {
            return Optional.empty();
        }
        Finding report = status.describe(Names.ANNOUNCED, address.toString());
        return report.holds() ? working(holder, report) : Optional.of(report);
    }

    /** Other nodes count only if there is no holder, or it is unwell, or the pin is elsewhere. */
    boolean dependsOnOtherNodes() {
        String pin = decision == null ? null : decision.input().pin();
        return facts.claim().announce()
                && (holder == null
                        || holder.health() != NodeFacts.Health.RESPONSIVE
                        || holder.fitness().flawFor(facts.endpointsChangedMs()).isPresent()
                        || (pin != null && !pin.equals(holder.name())));
    }

    /** Whether the placer has been asked, and has found no better node. */
    private boolean mustStay(NodeFacts node) {
        return decision != null && node.name().equals(decision.placement().holder());
    }

    private String unfit(NodeFacts node, Fitness.Flaw flaw) {
        String stuck = mustStay(node) ? ", which no fit node can take" : "";
        return "%s, and holds %s%s. %s".formatted(flaw.of(node.name()), address, stuck, flaw.cure);
    }

    private Optional<Finding> working(NodeFacts node, Finding report) {
        String message = !facts.claim().answersOnLan()
                ? "Its traffic enters through node %s.".formatted(node.name())
                : report.message()
                        + (needsRoute()
                                ? " It is outside that interface's subnets, so clients need a route to it."
                                : "");
        if (decision != null && decision.pinObstacle() != null) {
            return finding(Reason.AnnouncedAwayFromPin, "%s %s".formatted(message, decision.pinObstacle()));
        }
        Candidate placed = decision == null ? null : decision.present();
        return node.excluded() && placed != null && !placed.isRequested() && someNodeIsNotExcluded()
                ? finding(
                        Reason.AnnouncedFromExcludedNode,
                        "%s The node has the label %s, and is used because no other is eligible."
                                .formatted(message, Names.EXCLUDE_NODE_LABEL))
                : finding(Reason.Announced, message);
    }

    /** A label on every node chooses none. kubeadm leaves it so on a cluster without workers, such as minikube. */
    private boolean someNodeIsNotExcluded() {
        return !facts.nodes().values().stream().allMatch(NodeFacts::excluded);
    }

    Optional<Finding> doubt() {
        if (holder == null || !facts.claim().announce()) {
            return Optional.empty();
        }
        Fitness.Flaw flaw = holder.fitness().flaw();
        if (flaw != null && flaw.isOfProxy()) {
            return warning(Reason.NodeUnfit.name(), unfit(holder, flaw));
        }
        return SpeakerHealth.isOutOfTouch(holder)
                ? warning(
                        Reason.SpeakerSilent.name(),
                        "The speaker on %s, which holds %s, is out of touch with the API server, and hears of no change. %s"
                                .formatted(holder.name(), address, NodeFacts.CHECK_SPEAKERS))
                : Optional.empty();
    }

    /** Whether no neighbour would ask the holder for the address. With no holder, whether none would ask any node. */
    private boolean needsRoute() {
        if (!facts.claim().announce() || facts.claim().bgp() != null) {
            return false;
        }
        if (holder == null || holder.links().isEmpty()) {
            return links().findAny().isPresent() && links().noneMatch(link -> link.reaches(address));
        }
        return Link.choose(holder.links(), address, placement.interfacesOf(holder.name()))
                .filter(link -> link.reaches(address))
                .isEmpty();
    }

    private Stream<Link> links() {
        return facts.nodes().values().stream().flatMap(node -> node.links().stream());
    }

    boolean isOutsideEverySubnet() {
        return needsRoute() && links().noneMatch(link -> link.reaches(address));
    }

    Optional<Finding> outsideSubnets() {
        if (!needsRoute()) {
            return Optional.empty();
        }
        if (holder != null && !isOutsideEverySubnet()) {
            return warning(
                    OUTSIDE_SUBNETS,
                    "%s is outside the subnets of the interface on %s that announces it, so clients need a route to it. Let a node announce it on an interface in its subnet, or give the router a route to pool %s."
                            .formatted(address, holder.name(), facts.claim().pool()));
        }
        List<String> subnets = links().flatMap(link -> link.subnets().stream())
                .filter(subnet -> subnet.address().family() == address.family() && subnet.hostBits() > 0)
                .map(subnet -> subnet.network().toString())
                .distinct()
                .toList();
        String message =
                "%s is outside every node's subnet (%s), so clients send its traffic to their router. Move pool %s into a node's subnet, give the router a route to the pool, or add a BGPAdvertisement. A route that the router has already cannot be seen from here."
                        .formatted(
                                address,
                                subnets.isEmpty() ? "none of its family" : Text.some(subnets),
                                facts.claim().pool());
        return Optional.of(new Finding(Names.ANNOUNCED, false, OUTSIDE_SUBNETS, message, true));
    }
}
