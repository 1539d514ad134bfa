package io.fairlead.operator.placement;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.model.addresses.Link;
import io.fairlead.operator.cluster.Endpoints;
import io.fairlead.operator.cluster.Fitness;
import io.fairlead.operator.cluster.NodeFacts;
import io.fairlead.operator.cluster.Topology;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Narrows the nodes down to those that may announce an address, keeping each stage so that a dead end has a cause. */
final class Eligibility {
    final List<NodeFacts> advertised;
    final List<NodeFacts> linked;
    final List<NodeFacts> connected;
    final List<NodeFacts> eligible;

    private final PlacementInput input;
    private final long endpointsChangedMs;
    private final List<AdvertisementSpec> advertisements;

    Eligibility(Topology topology, PlacementInput input) {
        this.input = input;
        endpointsChangedMs = input.claim().services().stream()
                .map(ClaimMember::key)
                .mapToLong(topology.endpointsChangedMs())
                .max()
                .orElse(Long.MIN_VALUE);
        List<AdvertisementSpec> ofPool = topology.advertisements().stream()
                .filter(each -> each.selects(input.claim().pool(), input.poolLabels()))
                .toList();
        advertisements = ofPool.isEmpty()
                ? List.of(AdvertisementSpec.EVERYTHING)
                : ofPool.stream()
                        .filter(each -> each.serviceSelectors().isEmpty()
                                || input.serviceLabels().stream()
                                        .anyMatch(labels -> Selector.anyMatches(each.serviceSelectors(), labels)))
                        .toList();
        advertised = topology.nodes().values().stream()
                .filter(node -> !advertisementsOf(node).isEmpty())
                .toList();
        linked = advertised.stream().filter(node -> link(node).isPresent()).toList();
        connected = linked.stream()
                .filter(node -> node.speaks(input.address().family(), link(node).orElseThrow()))
                .toList();
        List<Set<String>> withPods = input.claim().services().stream()
                .filter(member ->
                        member.localTo() != null || topology.balanced().test(member.key()))
                .map(member -> Endpoints.nodes(
                        topology.endpoints().apply(member.key()),
                        input.address().family()))
                .toList();
        eligible = connected.stream()
                .filter(node -> withPods.stream().allMatch(nodes -> nodes.contains(node.name())))
                .toList();
    }

    private List<AdvertisementSpec> advertisementsOf(NodeFacts node) {
        return advertisements.stream()
                .filter(each -> Selector.allows(each.nodeSelectors(), node.labels()))
                .toList();
    }

    /** Empty means any. */
    List<String> interfaces(NodeFacts node) {
        List<AdvertisementSpec> own = advertisementsOf(node);
        return own.stream().anyMatch(each -> each.interfaces().isEmpty())
                ? List.of()
                : own.stream()
                        .flatMap(each -> each.interfaces().stream())
                        .map(String::strip)
                        .distinct()
                        .sorted()
                        .toList();
    }

    private Optional<Link> link(NodeFacts node) {
        return Link.choose(node.links(), input.address(), interfaces(node));
    }

    boolean inSubnet(NodeFacts node) {
        return link(node).filter(link -> link.reaches(input.address())).isPresent();
    }

    Optional<Fitness.Flaw> flaw(NodeFacts node) {
        return node.fitness().flawFor(endpointsChangedMs);
    }

    /** Lower is better. */
    int tier(NodeFacts node) {
        return tier(node, flaw(node).isEmpty());
    }

    /** The same for a node that has yet to get the address, and so must also be hearing of new Services. */
    int entryTier(NodeFacts node) {
        return tier(node, node.fitness().suitsANewAddress());
    }

    /**
     * The subnet comes first, since no client's ARP reaches a fit node elsewhere. An excluded node beats a cordoned one,
     * which is probably about to reboot.
     */
    private int tier(NodeFacts node, boolean fit) {
        return (inSubnet(node) ? 0 : 8) + (fit ? 0 : 4) + (node.cordoned() ? 2 : 0) + (node.excluded() ? 1 : 0);
    }
}
