package io.fairlead.cluster.placement;

import static java.util.stream.Collectors.toMap;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.claim.Move;
import io.fairlead.model.claim.MoveCause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses an address's holder and standbys: evenly at first, and then leaving them be. */
public final class Placer {
    private final Topology topology;
    private final PlacementInput input;
    private final Eligibility eligibility;
    private final Placement current;

    public Placer(Topology topology, PlacementInput input) {
        this.topology = topology;
        this.input = input;
        this.eligibility = new Eligibility(topology, input);
        this.current = input.claim().placement();
    }

    /** Given how many addresses each node holds, returns the placement that the claim should have. */
    public Placement place(ToIntFunction<String> load) {
        ClaimStatus status = input.status();
        String present = current.reporter(status);
        int term = current.announcers(status).term();
        boolean reported = current.isCarriedOutBy(status);
        if (!input.claim().needsHolder()) {
            return new Placement(null, List.of(), null, term, Map.of());
        }

        NodeFacts holder = chooseHolder(current.holder() == null ? null : present, reported, load);
        if (holder == null) {
            // A Service whose pods are not up yet still needs its conflict check.
            boolean needsCheck =
                    input.claim().conflictCheck() && (status == null || status.state() == ClaimStatus.State.Blocked);
            NodeFacts checker =
                    needsCheck ? choose(eligibility.nodes(eligibility::isConnected), present, reported, load) : null;
            return checker == null
                    ? new Placement(null, List.of(), null, term, Map.of())
                    : new Placement(
                            null,
                            List.of(),
                            checker.name(),
                            checker.name().equals(current.checker()) ? term : term + 1,
                            interfaces(List.of(checker)));
        }
        List<NodeFacts> standbys = standbysOf(holder);
        boolean stays = current.holder() != null && holder.name().equals(present);
        return new Placement(
                holder.name(),
                standbys.stream().map(NodeFacts::name).toList(),
                null,
                stays ? term : term + 1,
                interfaces(Stream.concat(Stream.of(holder), standbys.stream()).toList()));
    }

    /** Every change of a node brings every address here, so the usual case looks at no node but the holder. */
    private @Nullable NodeFacts chooseHolder(
            @Nullable String presentName, boolean reported, ToIntFunction<String> load) {
        NodeFacts present = presentName == null ? null : topology.nodes().get(presentName);
        Optional<NodeFacts> obvious = present == null
                ? obviousNewHolder(load)
                : Optional.of(present)
                        .filter(eligibility::isEligible)
                        .filter(node -> !hasFailed(node, reported) && eligibility.isUnbeatable(node));
        return obvious.isPresent()
                ? obvious.get()
                : choose(
                        eligibility
                                .possibleNodes()
                                .filter(eligibility::isEligible)
                                .toList(),
                        presentName,
                        reported,
                        load);
    }

    /** Ranking a node costs far more than counting its addresses, so the least busy is tried first. */
    private Optional<NodeFacts> obviousNewHolder(ToIntFunction<String> load) {
        return eligibility
                .possibleNodes()
                .filter(node -> node.health() == NodeFacts.Health.RESPONSIVE
                        && node.fitness().suitsANewAddress())
                .filter(node -> !node.cordoned() && !node.excluded())
                .min(amongEquals(load))
                .filter(node -> eligibility.isEligible(node) && eligibility.isUnbeatable(node));
    }

    private Comparator<NodeFacts> amongEquals(ToIntFunction<String> load) {
        // In a rolling drain, the node that the address last left has had its turn, so a move back there is the last.
        String drained =
                input.history().lastIf(MoveCause.Cordoned).map(Move::from).orElse(null);
        return Comparator.comparing((NodeFacts node) -> node.fitness().wavering())
                .thenComparing(node -> !node.name().equals(drained))
                .thenComparingInt(node -> load.applyAsInt(node.name()))
                .thenComparing(NodeFacts::name);
    }

    private @Nullable NodeFacts choose(
            List<NodeFacts> nodes, @Nullable String presentName, boolean reported, ToIntFunction<String> load) {
        Comparator<NodeFacts> preference =
                Comparator.comparing(eligibility::entryRank).thenComparing(amongEquals(load));
        NodeFacts best = nodes.stream()
                .filter(node -> node.health() == NodeFacts.Health.RESPONSIVE)
                .min(preference)
                .orElse(null);
        NodeFacts present = nodes.stream()
                .filter(node -> node.name().equals(presentName))
                .findFirst()
                .orElse(null);
        if (present == null) {
            return best != null
                    ? best
                    : nodes.stream().filter(NodeFacts::hasLease).min(preference).orElse(null);
        }
        if (best == null) {
            return present;
        }
        if (hasFailed(present, reported)) {
            return best;
        }
        // A move breaks connections, so it is made only to a node that is known to work.
        return nodes.stream()
                .filter(node -> node.health() == NodeFacts.Health.RESPONSIVE)
                .filter(node ->
                        node.fitness().suitsANewAddress() && !node.fitness().wavering())
                .min(preference)
                .filter(haven -> eligibility.rank(haven).beats(eligibility.holdingRank(present)))
                // A standby that just took over knows more about the old holder than its Lease does.
                .filter(haven -> !haven.name().equals(current.holder()))
                .orElse(present);
    }

    static boolean hasFailed(NodeFacts node, boolean reported) {
        return switch (node.health()) {
            case RESPONSIVE -> false;
            case DOUBTFUL, OVERDUE, CUT_FROM_API -> !reported;
            case SILENT -> true;
        };
    }

    /** The nodes that follow the holder by name, so that each node watches the same few however many addresses there are. */
    private List<NodeFacts> standbysOf(NodeFacts holder) {
        boolean subnetOnly = eligibility.inSubnet(holder);
        Predicate<NodeFacts> suits = node -> !node.name().equals(holder.name())
                && (node.health() == NodeFacts.Health.RESPONSIVE
                        || (node.hasLease() && current.candidates().contains(node.name())))
                && eligibility.isEligible(node)
                && (!subnetOnly || eligibility.inSubnet(node));
        Rank best = eligibility.bestRank();
        List<NodeFacts> nearest = new ArrayList<>();
        int ofBestRank = 0;
        for (Iterator<NodeFacts> ring = eligibility.possibleNodesAfter(holder);
                ring.hasNext() && ofBestRank < Announcers.MOST_STANDBYS; ) {
            NodeFacts node = ring.next();
            if (suits.test(node)) {
                nearest.add(node);
                ofBestRank += best.beats(eligibility.rank(node)) ? 0 : 1;
            }
        }
        // The sort keeps the ring's order among equals. Only the requested node can beat those found from further on.
        return Stream.concat(
                        nearest.stream(),
                        Stream.ofNullable(eligibility.requestedNode()).filter(suits))
                .distinct()
                .sorted(Comparator.comparing(eligibility::rank))
                .limit(Announcers.MOST_STANDBYS)
                .toList();
    }

    private Map<String, List<String>> interfaces(List<NodeFacts> nodes) {
        return nodes.stream()
                .filter(node -> !eligibility.interfaces(node).isEmpty())
                .collect(toMap(NodeFacts::name, eligibility::interfaces));
    }
}
