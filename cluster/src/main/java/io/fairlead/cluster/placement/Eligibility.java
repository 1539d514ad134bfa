package io.fairlead.cluster.placement;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.claim.Move;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.model.nodes.Fitness;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which nodes may announce an address. Each stage narrows the one before, so that a dead end has a cause. Asking
 * about one node costs the same in a cluster of any size.
 */
public final class Eligibility {
    /** Whether a Service of the address is balanced, so that a node needs a ready balancer. */
    public final boolean needsBalancer;

    private final Topology topology;
    private final PlacementInput input;
    private final long endpointsChangedMs;

    /** The pin, or else the node that a user sent the address to, so that a preference does not undo that at once. */
    private final @Nullable String requested;

    private final List<AdvertisementSpec> advertisements;
    /** The routes for which routers send all traffic to the holder. */
    private final List<ClaimRoutes.Route> singleRoutes;

    /** The routes whose advertisements limit the nodes. */
    private final List<ClaimRoutes.Route> limiting;

    private final List<Map<String, Integer>> localPods;
    private final NavigableMap<String, NodeFacts> possible;
    private @Nullable Boolean anySteadySession;

    public Eligibility(Topology topology, PlacementInput input) {
        this.topology = topology;
        this.input = input;
        requested = input.pin() != null
                ? input.pin()
                : input.history()
                        .lastIf(MoveCause.Requested)
                        .map(Move::to)
                        .filter(node -> node.equals(input.claim().placement().reporter(input.status())))
                        .orElse(null);
        endpointsChangedMs = topology.lastChangeMs(input.claim());
        List<AdvertisementSpec> ofPool = topology.advertisements().stream()
                .filter(each -> each.selects(input.claim().pool(), input.poolLabels()))
                .toList();
        ClaimRoutes bgp = input.claim().bgp();
        List<ClaimRoutes.Route> routes = bgp == null ? List.of() : bgp.routes();
        singleRoutes = routes.stream().filter(ClaimRoutes.Route::singleNode).toList();
        List<AdvertisementSpec> applying = ofPool.stream()
                .filter(each -> each.appliesTo(input.serviceLabels()))
                .toList();
        advertisements = ofPool.isEmpty() || (applying.isEmpty() && bgp != null)
                ? List.of(AdvertisementSpec.EVERYTHING)
                : applying;
        limiting = singleRoutes.isEmpty() && applying.isEmpty() ? routes : singleRoutes;
        needsBalancer = input.claim().services().stream().map(ClaimMember::key).anyMatch(topology.balanced());
        localPods = topology.localPods(input.claim(), input.address().family());
        possible = localPods.isEmpty()
                ? topology.nodes()
                : only(topology.nodes(), localPods.getFirst().keySet());
    }

    private static NavigableMap<String, NodeFacts> only(Map<String, NodeFacts> nodes, Set<String> names) {
        NavigableMap<String, NodeFacts> some = new TreeMap<>();
        names.stream().filter(nodes::containsKey).forEach(name -> some.put(name, nodes.get(name)));
        return some;
    }

    public List<NodeFacts> nodes(Predicate<NodeFacts> stage) {
        return topology.nodes().values().stream().filter(stage).toList();
    }

    public boolean any(Predicate<NodeFacts> stage) {
        return topology.nodes().values().stream().anyMatch(stage);
    }

    /** All nodes, or where traffic must stay on its node, only those that have pods. */
    public Stream<NodeFacts> possibleNodes() {
        return possible.values().stream();
    }

    /** The other possible nodes in the order of their names, starting after this one and wrapping around. */
    public Iterator<NodeFacts> possibleNodesAfter(NodeFacts first) {
        // Views of the map's head and tail would count their entries first.
        UnaryOperator<String> next = name -> requireNonNullElseGet(possible.higherKey(name), possible::firstKey);
        return Stream.iterate(next.apply(first.name()), name -> !name.equals(first.name()), next)
                .map(possible::get)
                .iterator();
    }

    public boolean isAdvertised(NodeFacts node) {
        return !advertisementsOf(node).isEmpty()
                && (limiting.isEmpty()
                        || limiting.stream()
                                .flatMap(route -> Stream.ofNullable(
                                        topology.bgpAdvertisements().get(route.advertisement())))
                                .anyMatch(each -> Selector.allows(each.nodeSelectors(), node.labels())));
    }

    public boolean isLinked(NodeFacts node) {
        return isAdvertised(node) && link(node).isPresent();
    }

    public boolean isConnected(NodeFacts node) {
        return isAdvertised(node)
                && link(node)
                        .filter(link -> node.speaks(input.address().family(), link))
                        .isPresent();
    }

    public boolean isEligible(NodeFacts node) {
        return localPods.stream().allMatch(pods -> pods.containsKey(node.name())) && isConnected(node);
    }

    private boolean anySteadySession() {
        if (anySteadySession == null) {
            anySteadySession = possibleNodes()
                    .anyMatch(node -> singleSessions(node)
                                    .anyMatch(session ->
                                            session.carries(input.address().family())
                                                    && node.bgp().steady().contains(session.peer()))
                            && isEligible(node));
        }
        return anySteadySession;
    }

    /** No node but the requested one can rank better than this. */
    public Rank bestRank() {
        int weight = advertisements.stream()
                .mapToInt(AdvertisementSpec::greatestWeight)
                .sum();
        return new Rank(false, false, false, false, true, false, weight);
    }

    /** Whether no node can rank better than the holder, which then need not be compared with any. */
    public boolean isUnbeatable(NodeFacts holder) {
        Rank rank = holdingRank(holder);
        return requested == null ? !bestRank().beats(rank) : rank.beats(bestRank());
    }

    /** Null if there is none, or it has no speaker. */
    @Nullable
    public NodeFacts requestedNode() {
        return requested == null ? null : topology.nodes().get(requested);
    }

    /** Whether routers cannot send to the node. A speaker that has just restarted is given the benefit of the doubt. */
    public boolean isUnrouted(NodeFacts node) {
        return !singleRoutes.isEmpty()
                && singleSessions(node)
                        .noneMatch(session -> session.carries(input.address().family())
                                || session.state() == BgpSession.State.Connecting);
    }

    /** Until then, its router may be restarting. Waiting costs nothing, since a router that runs uses a standby's route. */
    private boolean isUnroutedForLong(NodeFacts node) {
        return isUnrouted(node)
                && singleSessions(node)
                        .allMatch(session -> session.state() == BgpSession.State.Established
                                || node.bgp().lost().contains(session.peer()));
    }

    private Stream<BgpSession> singleSessions(NodeFacts node) {
        return singleRoutes.stream()
                .flatMap(route -> node.peersOf(route.advertisement()).stream())
                .map(node::session);
    }

    private List<AdvertisementSpec> advertisementsOf(NodeFacts node) {
        return advertisements.stream()
                .filter(each -> Selector.allows(each.nodeSelectors(), node.labels()))
                .toList();
    }

    /** Empty means any. */
    public List<String> interfaces(NodeFacts node) {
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

    public boolean inSubnet(NodeFacts node) {
        return link(node).filter(link -> link.reaches(input.address())).isPresent();
    }

    public Optional<Fitness.Flaw> flaw(NodeFacts node) {
        return node.fitness().flawFor(endpointsChangedMs);
    }

    public boolean isRequested(NodeFacts node) {
        return node.name().equals(requested);
    }

    public Rank rank(NodeFacts node) {
        return rank(node, flaw(node).isEmpty(), isUnrouted(node), node.cordoned());
    }

    /** The same for a node that has yet to get the address, and so must also be hearing of new Services. */
    public Rank entryRank(NodeFacts node) {
        return rank(node, node.fitness().suitsANewAddress(), isUnrouted(node), node.cordoned());
    }

    /** The same for the node that has it. */
    public Rank holdingRank(NodeFacts node) {
        boolean moveOnCordon =
                advertisementsOf(node).stream().allMatch(each -> requireNonNullElse(each.moveOnCordon(), true));
        return rank(node, flaw(node).isEmpty(), isUnroutedForLong(node), node.cordoned() && moveOnCordon);
    }

    private Rank rank(NodeFacts node, boolean fit, boolean sessionless, boolean cordoned) {
        int weight = advertisementsOf(node).stream()
                .mapToInt(each -> each.weightOf(node.labels()))
                .sum();
        // After a router's restart, the first node to connect again must not be given every address.
        boolean unrouted = sessionless && anySteadySession();
        return new Rank(!inSubnet(node), !fit, unrouted, cordoned, !isRequested(node), node.excluded(), weight);
    }
}
