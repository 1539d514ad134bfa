package io.fairlead.cluster.placement;

import static java.util.Objects.requireNonNullElseGet;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Criterion.Role;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes as one address sees them, and the choice among them. Asking about one node costs the same in a cluster of any size. */
public final class Candidates {

    /**
     * The node that is chosen, if any will do.
     *
     * @param lostBy the criterion by which the present node has lost its place, if it has
     */
    record Choice(@Nullable Candidate node, @Nullable Criterion lostBy) {}

    /** What a DHCP client has before its first lease. No subnet has it, so the link with the default route is chosen. */
    private static final Ip UNSPECIFIED = Ip.parse("0.0.0.0");

    final Topology topology;
    final Ip address;
    final String pool;
    final List<Criterion> requirements;
    final List<AdvertisementSpec> advertisements;
    final int greatestWeight;
    final long endpointsChangedMs;
    final List<Map<String, Integer>> localPods;

    /** Whether the present node has reported on the address. */
    final boolean reported;

    /** The pin, or else the node that a user sent the address to, so that a preference does not undo that at once. */
    final @Nullable String requested;

    /** The routes for which routers send all traffic to the holder. */
    final List<ClaimRoutes.Route> singleRoutes;

    /** The routes whose advertisements limit the nodes. */
    final List<ClaimRoutes.Route> limiting;

    /** The holder as placed, which a standby may have relieved since. */
    private final @Nullable String placed;

    private final List<String> standbys;
    private final @Nullable String drained;

    /** All nodes, or where traffic must stay on its node, only those that have pods. */
    private final NavigableMap<String, NodeFacts> possible;

    /** The eligible nodes that have been looked at. */
    private final Set<String> weighed = new HashSet<>();

    private @Nullable Boolean anySteadySession;

    Candidates(Topology topology, PlacementInput input) {
        this.topology = topology;
        ClaimSpec claim = input.claim();
        ClaimRoutes bgp = claim.bgp();
        address = input.address();
        pool = claim.pool();
        reported = claim.placement().isCarriedOutBy(input.status());
        requested = input.requestedNode();
        drained = claim.moveHistory().drainedNode();
        placed = claim.placement().holder();
        standbys = claim.placement().standbys();
        endpointsChangedMs = topology.lastChangeMs(claim);
        requirements = Criterion.requirements(topology.isBalanced(claim));
        localPods = topology.localPods(claim, address.family());
        possible = localPods.isEmpty()
                ? topology.nodes()
                : only(localPods.getFirst().keySet(), topology.nodes());

        List<AdvertisementSpec> ofPool = topology.advertisements().stream()
                .filter(each -> each.selects(pool, input.poolLabels()))
                .toList();
        List<AdvertisementSpec> applying = ofPool.stream()
                .filter(each -> each.appliesTo(input.serviceLabels()))
                .toList();
        advertisements = ofPool.isEmpty() || (applying.isEmpty() && bgp != null)
                ? List.of(AdvertisementSpec.EVERYTHING)
                : applying;
        greatestWeight = advertisements.stream()
                .mapToInt(AdvertisementSpec::greatestWeight)
                .sum();
        List<ClaimRoutes.Route> routes = bgp == null ? List.of() : bgp.routes();
        singleRoutes = routes.stream().filter(ClaimRoutes.Route::singleNode).toList();
        limiting = singleRoutes.isEmpty() && applying.isEmpty() ? routes : singleRoutes;
    }

    /** The node that is to keep a DHCP lease whose address has no holder. New leases all go to one node, which paces them. */
    public static Optional<Candidate> keeperOfLease(
            Topology topology,
            @Nullable Ip leased,
            String pool,
            Map<String, String> poolLabels,
            List<Map<String, String>> serviceLabels,
            @Nullable String keeper) {
        Claim blank = Claim.blank(leased == null ? UNSPECIFIED : leased, pool);
        Candidates nodes = new Candidates(
                topology, new PlacementInput(blank.address(), blank.spec(), null, poolLabels, serviceLabels, null));
        return Optional.ofNullable(
                        nodes.chooseHolder(nodes.named(keeper), _ -> 0).node())
                .filter(node -> node.facts.hasLease());
    }

    private static NavigableMap<String, NodeFacts> only(Set<String> names, Map<String, NodeFacts> nodes) {
        NavigableMap<String, NodeFacts> some = new TreeMap<>();
        names.stream().filter(nodes::containsKey).forEach(name -> some.put(name, nodes.get(name)));
        return some;
    }

    /** Null if no node of that name runs a speaker. */
    @Nullable
    Candidate named(@Nullable String name) {
        NodeFacts node = name == null ? null : topology.nodes().get(name);
        return node == null ? null : of(node);
    }

    private Candidate of(NodeFacts node) {
        Candidate candidate = new Candidate(node, this);
        if (candidate.isEligible()) {
            weighed.add(node.name());
        }
        return candidate;
    }

    /** Whether the state of any node but these has had a say so far. That of a node that is not eligible has none. */
    boolean weighedOthersThan(List<String> names) {
        return !names.containsAll(weighed);
    }

    Stream<Candidate> eligible() {
        return possible.values().stream().map(this::of).filter(Candidate::isEligible);
    }

    /** The usual case looks closely at only one node, so that a change of the others need not bring the address here again. */
    Choice chooseHolder(@Nullable Candidate present, ToIntFunction<String> load) {
        Role role = present == null ? Role.SUCCESSOR : Role.HOLDER;
        Candidate obvious = present == null ? leastBusy(load) : present;
        if (obvious != null && obvious.unmet(role).isEmpty() && isUnbeatable(obvious.rank(role))) {
            return new Choice(obvious, null);
        }
        return present == null || present.isEligible()
                ? choose(eligible().toList(), present, load)
                : new Choice(
                        chooseAnew(eligible().toList(), load),
                        present.unmet(role).orElseThrow());
    }

    /** The node that runs the conflict check while none has a pod. */
    @Nullable
    Candidate chooseChecker(@Nullable Candidate present, ToIntFunction<String> load) {
        List<Candidate> able = topology.nodes().values().stream()
                .map(this::of)
                .filter(Candidate::canCheck)
                .toList();
        return choose(able, present != null && present.canCheck() ? present : null, load)
                .node();
    }

    private boolean isUnbeatable(Rank rank) {
        return requested == null ? !Rank.BEST_UNREQUESTED.beats(rank) : rank.beats(Rank.BEST_UNREQUESTED);
    }

    /** Ranking a node costs far more than counting its addresses. The filters only make it likelier to be unbeatable. */
    private @Nullable Candidate leastBusy(ToIntFunction<String> load) {
        return possible.values().stream()
                .filter(NodeFacts::suitsANewAddress)
                .filter(node -> !node.cordoned() && !node.excluded())
                .min(amongEquals(load))
                .map(this::of)
                .orElse(null);
    }

    private Choice choose(List<Candidate> nodes, @Nullable Candidate present, ToIntFunction<String> load) {
        if (present == null) {
            return new Choice(chooseAnew(nodes, load), null);
        }
        if (!Criterion.SPEAKING.isMetBy(present, Role.HOLDER)) {
            return best(nodes, Candidates::isSpeaking, load)
                    .map(this::firstStandbyAsGoodAs)
                    .map(successor -> new Choice(successor, Criterion.SPEAKING))
                    .orElse(new Choice(present, null));
        }
        Rank held = present.rank(Role.HOLDER);
        return best(nodes, Candidate::isHaven, load)
                .filter(haven -> haven.rank(Role.HAVEN).beats(held))
                // A standby that just took over knows more about the old holder than its Lease does.
                .filter(haven -> !haven.name().equals(placed))
                .map(haven -> new Choice(haven, held.decidedBy(haven.rank(Role.HAVEN))))
                .orElse(new Choice(present, null));
    }

    /** A standby takes over from a silent speaker by itself, so any other choice might move the address twice. */
    private Candidate firstStandbyAsGoodAs(Candidate best) {
        return standbys.stream()
                .flatMap(name -> Stream.ofNullable(named(name)))
                .filter(node -> reported && node.isEligible() && isSpeaking(node))
                .filter(node -> !best.rank(Role.SUCCESSOR).beats(node.rank(Role.SUCCESSOR)))
                .findFirst()
                .orElse(best);
    }

    private @Nullable Candidate chooseAnew(List<Candidate> nodes, ToIntFunction<String> load) {
        return best(nodes, Candidates::isSpeaking, load)
                .or(() -> best(nodes, node -> node.facts.hasLease(), load))
                .orElse(null);
    }

    private static boolean isSpeaking(Candidate node) {
        return Criterion.SPEAKING.isMetBy(node, Role.SUCCESSOR);
    }

    private Optional<Candidate> best(List<Candidate> nodes, Predicate<Candidate> suits, ToIntFunction<String> load) {
        return nodes.stream()
                .filter(suits)
                .min(Comparator.comparing((Candidate node) -> node.rank(Role.SUCCESSOR))
                        .thenComparing(node -> node.facts, amongEquals(load)));
    }

    /** In a rolling drain, the node that the address last left has had its turn, so a move back there is the last. */
    private Comparator<NodeFacts> amongEquals(ToIntFunction<String> load) {
        return Comparator.comparing((NodeFacts node) -> node.fitness().wavering())
                .thenComparing(node -> !node.name().equals(drained))
                .thenComparingInt(node -> load.applyAsInt(node.name()))
                .thenComparing(NodeFacts::name);
    }

    /** The node that meets the most requirements, for an address that has found no holder. Null if there is no node. */
    @Nullable
    Candidate closest() {
        Candidate closest = eligible().findFirst().orElse(null);
        for (NodeFacts node : topology.nodes().values()) {
            if (closest != null && closest.canCheck()) {
                break;
            }
            Candidate next = of(node);
            closest = closest == null || next.requirementsMet > closest.requirementsMet ? next : closest;
        }
        return closest;
    }

    /** The nodes that follow the holder by name, so that each node watches the same few however many addresses there are. */
    List<Candidate> standbysOf(Candidate holder, List<String> before) {
        Predicate<Candidate> suits = node -> !node.name().equals(holder.name())
                && (isSpeaking(node) || (node.facts.hasLease() && before.contains(node.name())))
                && node.isEligible()
                && (!holder.inSubnet() || node.inSubnet());
        List<Candidate> nearest = new ArrayList<>();
        int ofBestRank = 0;
        for (String name = after(holder.name());
                !name.equals(holder.name()) && ofBestRank < Announcers.MOST_STANDBYS;
                name = after(name)) {
            Candidate node = named(name);
            if (node != null && !node.isRequested() && suits.test(node)) {
                nearest.add(node);
                ofBestRank += Rank.BEST_UNREQUESTED.beats(node.rank(Role.STANDBY)) ? 0 : 1;
            }
        }
        // The sort keeps the ring's order among equals. Only the requested node can beat those found from further on.
        return Stream.concat(
                        nearest.stream(), Stream.ofNullable(named(requested)).filter(suits))
                .sorted(Comparator.comparing(node -> node.rank(Role.STANDBY)))
                .limit(Announcers.MOST_STANDBYS)
                .toList();
    }

    private String after(String name) {
        return requireNonNullElseGet(possible.higherKey(name), possible::firstKey);
    }

    /** The node's sessions with the routers that send all of the address's traffic to its holder. */
    Stream<BgpSession> singleSessions(NodeFacts node) {
        return singleRoutes.stream()
                .flatMap(route -> node.peersOf(route.advertisement()).stream())
                .map(node::session);
    }

    boolean anySteadySession() {
        if (anySteadySession == null) {
            anySteadySession = possible.values().stream()
                    .anyMatch(node -> singleSessions(node)
                                    .anyMatch(session -> session.carries(address.family())
                                            && node.bgp().steady().contains(session.peer()))
                            && of(node).isEligible());
        }
        return anySteadySession;
    }
}
