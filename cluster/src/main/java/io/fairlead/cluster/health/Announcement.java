package io.fairlead.cluster.health;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Eligibility;
import io.fairlead.cluster.placement.PinObstacle;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.nodes.Fitness;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the Announced condition. */
public final class Announcement {
    private static final String CHECK_SPEAKERS = "Check the pods of the fairlead-speaker DaemonSet and their logs.";

    private Announcement() {}

    /** The worst of the addresses' findings, or empty while a node's report is on its way. */
    public static Optional<Finding> of(Topology topology, List<PlacementInput> inputs) {
        List<Finding> findings = inputs.stream()
                .flatMap(input -> Stream.ofNullable(of(topology, input)))
                .toList();
        Optional<Finding> worst =
                findings.stream().min(Comparator.comparing(Finding::holds).thenComparing(each -> !each.warning()));
        String message = findings.stream().map(Finding::message).distinct().collect(joining(" "));
        return worst.filter(finding -> findings.size() == inputs.size() || !finding.holds())
                .map(finding -> finding.withMessage(message));
    }

    private static @Nullable Finding of(Topology topology, PlacementInput input) {
        ClaimRoutes routes = input.claim().bgp();
        if (routes == null) {
            return ofHolder(topology, input);
        }
        Finding routed = new RouteAnnouncement(topology, input.claim(), routes, input.status()).finding();
        if (!routes.needsHolder()) {
            return routed;
        }
        Finding held = ofHolder(topology, input);
        if (held != null && !held.holds()) {
            return held;
        }
        if (routed == null || !routed.holds()) {
            return routed;
        }
        return held == null
                ? null
                : (held.warning() ? held : routed).withMessage(routed.message() + " " + held.message());
    }

    private static @Nullable Finding ofHolder(Topology topology, PlacementInput input) {
        Placement placement = input.claim().placement();
        ClaimStatus status = input.status();
        if (!input.claim().announce()) {
            return finding(
                    Reason.AnnouncementOff,
                    "Pool %s has announce false, so no node answers for %s."
                            .formatted(input.claim().pool(), input.address()));
        }
        Eligibility eligibility = new Eligibility(topology, input);
        if (placement.holder() == null) {
            return whyNoHolder(topology, input, eligibility);
        }
        boolean reported = placement.isCarriedOutBy(status);
        NodeFacts node = topology.nodes().get(status != null && reported ? status.node() : placement.holder());
        if (node == null) {
            return null;
        }
        if (node.health() == NodeFacts.Health.SILENT || (!reported && !node.mayYetReport())) {
            return finding(
                    Reason.SpeakerSilent,
                    "The speaker on node %s is silent, and no other node can take %s. %s"
                            .formatted(node.name(), input.address(), CHECK_SPEAKERS));
        }
        Optional<Fitness.Flaw> flaw = eligibility.flaw(node);
        if (flaw.isPresent()) {
            // The placement may be about to change, and a passing False would set off alerts.
            boolean leaving = !node.name()
                    .equals(new Placer(topology, input).place(_ -> 0).holder());
            return leaving
                    ? null
                    : finding(
                            Reason.NodeUnfit,
                            "%s, and no fit node can take %s from it. %s"
                                    .formatted(flaw.get().of(node.name()), input.address(), flaw.get().cure));
        }
        if (status == null || !reported || node.health() == NodeFacts.Health.DOUBTFUL) {
            return null;
        }
        Finding report = status.describe(Names.ANNOUNCED, input.address().toString());
        if (!report.holds()) {
            return report;
        }
        String message = !input.claim().answersOnLan()
                ? "Its traffic enters through node %s.".formatted(node.name())
                : report.message()
                        + (eligibility.inSubnet(node) || input.claim().bgp() != null
                                ? ""
                                : " It is outside that interface's subnets, so clients need a route to it.");
        Optional<String> obstacle = PinObstacle.of(topology, input, node);
        if (obstacle.isPresent()) {
            return finding(Reason.AnnouncedAwayFromPin, message + " " + obstacle.get());
        }
        return node.excluded() && !eligibility.isRequested(node)
                ? finding(
                        Reason.AnnouncedFromExcludedNode,
                        "%s The node has the label %s, and is used because no other is eligible."
                                .formatted(message, Names.EXCLUDE_NODE_LABEL))
                : finding(Reason.Announced, message);
    }

    private static @Nullable Finding whyNoHolder(Topology topology, PlacementInput input, Eligibility eligibility) {
        Ip address = input.address();
        if (topology.nodes().isEmpty()) {
            String unchecked =
                    input.status() == null && input.claim().conflictCheck() ? " and unchecked for conflicts" : "";
            return finding(
                    Reason.NoEligibleNode,
                    "No node runs a speaker, so %s is unannounced%s. %s".formatted(address, unchecked, CHECK_SPEAKERS));
        }
        if (!eligibility.any(eligibility::isAdvertised)) {
            return finding(
                    Reason.NoEligibleNode,
                    "The advertisements of pool %s allow no node to announce %s. Check their nodeSelectors and serviceSelectors."
                            .formatted(input.claim().pool(), address));
        }
        if (!eligibility.any(eligibility::isConnected)) {
            return whyNotConnected(address, eligibility.nodes(eligibility::isLinked));
        }
        List<NodeFacts> eligible =
                eligibility.possibleNodes().filter(eligibility::isEligible).toList();
        if (eligible.isEmpty() && eligibility.needsBalancer) {
            return noBalancer(address);
        }
        if (eligible.isEmpty()) {
            return noLocalPod(address);
        }
        return eligible.stream().anyMatch(NodeFacts::hasLease)
                ? null
                : finding(
                        Reason.SpeakerSilent,
                        "The speakers of all nodes that may announce %s are silent. %s"
                                .formatted(address, CHECK_SPEAKERS));
    }

    private static Finding whyNotConnected(Ip address, List<NodeFacts> linked) {
        return finding(
                Reason.NoEligibleNode,
                linked.isEmpty()
                        ? "No node has an interface for %s. Compare the pool, and the interfaces of its L2Advertisements, with \"kubectl describe flspeakers\"."
                                .formatted(address)
                        : "%s is off on every node that may announce %s, such as %s. Turn it on there, or take the family out of the Service's ipFamilies."
                                .formatted(
                                        address.family(),
                                        address,
                                        linked.getFirst().name()));
    }

    static Finding noBalancer(Ip address) {
        return finding(
                Reason.NoEligibleNode,
                "No node that may announce %s has a ready balancer. Check the pods and the nodeSelector of the fairlead-balancer DaemonSet."
                        .formatted(address));
    }

    static Finding noLocalPod(Ip address) {
        return finding(
                Reason.NoLocalEndpoints,
                "externalTrafficPolicy is Local, and no node that may announce %s has a ready pod. Check the Service's selector and its pods' readiness."
                        .formatted(address));
    }

    private static Finding finding(Reason reason, String message) {
        return Finding.of(Names.ANNOUNCED, reason, message);
    }
}
