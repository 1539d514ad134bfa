package io.fairlead.cluster.placement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Criterion.Role;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a claim's holder and standbys by the {@link Criterion criteria}: evenly at first, and then leaving them be. */
public final class Placer {

    private final PlacementInput input;
    private final Candidates nodes;
    private final Placement current;
    private final Announcers announcers;
    private final @Nullable Candidate present;

    public Placer(Topology topology, PlacementInput input) {
        this.input = input;
        nodes = new Candidates(topology, input);
        current = input.claim().placement();
        announcers = current.announcers(input.status());
        present = current.holder() == null ? null : nodes.named(announcers.holder());
    }

    /** Given how many addresses each node holds, returns the placement that the claim should have, with its reasons. */
    public Decision place(ToIntFunction<String> load) {
        // Any node's sessions and fitness count for a route.
        boolean unrouted = input.claim().bgp() == null;
        if (!input.claim().needsHolder()) {
            return new Decision(input, present, withChecker(null), moves(null, null), null, null, unrouted);
        }
        Candidates.Choice choice = nodes.chooseHolder(present, load);
        Candidate holder = choice.node();
        if (holder == null) {
            // A Service whose pods are not up yet still needs its conflict check.
            ClaimStatus status = input.status();
            boolean needsCheck =
                    input.claim().conflictCheck() && (status == null || status.state() == ClaimStatus.State.Blocked);
            Candidate checker = needsCheck ? nodes.chooseChecker(nodes.named(current.reporter(status)), load) : null;
            return new Decision(
                    input, present, withChecker(checker), moves(null, choice.lostBy()), deadEnd(), null, false);
        }
        List<Candidate> standbys = nodes.standbysOf(holder, current.candidates());
        boolean stays = present != null && holder.name().equals(present.name());
        Placement placement = new Placement(
                holder.name(),
                standbys.stream().map(Candidate::name).toList(),
                null,
                announcers.term() + (stays ? 0 : 1),
                interfaces(Stream.concat(Stream.of(holder), standbys.stream())));
        String pinObstacle = pinObstacle(holder);
        boolean local = unrouted && stays && !nodes.weighedOthersThan(placement.candidates());
        return new Decision(input, present, placement, moves(holder.name(), choice.lostBy()), null, pinObstacle, local);
    }

    /**
     * The other nodes that would take the address if a user asked, and suit it in every way as well as its holder does.
     * Empty if it has no holder.
     */
    public List<String> asGoodAsHolder() {
        Candidate holder = present;
        return holder == null
                ? List.of()
                : nodes.eligible()
                        .filter(node -> !node.name().equals(holder.name()) && node.isHaven())
                        .filter(node -> node.worseThan(holder).allMatch(Criterion.REQUESTED::equals))
                        .map(Candidate::name)
                        .toList();
    }

    private Placement withChecker(@Nullable Candidate checker) {
        String name = checker == null ? null : checker.name();
        int term = announcers.term() + (name == null || name.equals(current.checker()) ? 0 : 1);
        return new Placement(null, List.of(), name, term, interfaces(Stream.ofNullable(checker)));
    }

    private static Map<String, List<String>> interfaces(Stream<Candidate> nodes) {
        return nodes.filter(node -> !node.interfaces.isEmpty())
                .collect(toMap(Candidate::name, node -> node.interfaces));
    }

    /** An address that no node has announced yet does not move: it is only placed. */
    private List<Decision.Step> moves(@Nullable String holder, @Nullable Criterion lostBy) {
        String placed = current.holder();
        if (placed == null) {
            return holder != null && input.claim().moveHistory().endsNowhere()
                    ? List.of(new Decision.Step(null, holder, MoveCause.Resumed, null))
                    : List.of();
        }
        ClaimStatus status = input.status();
        if (status == null || status.state() != ClaimStatus.State.Announced) {
            return List.of();
        }
        String from = requireNonNull(announcers.holder());
        List<Decision.Step> moves = new ArrayList<>();
        if (!from.equals(placed)) {
            MoveCause cause = isShuttingDown(placed) ? MoveCause.ShuttingDown : MoveCause.Takeover;
            moves.add(new Decision.Step(placed, from, cause, null));
        }
        if (!from.equals(holder)) {
            MoveCause cause = whyLeft(from, lostBy);
            Fitness.Flaw flaw = present != null && cause == MoveCause.NodeUnfit
                    ? present.flaw().orElse(null)
                    : null;
            moves.add(new Decision.Step(from, holder, cause, flaw));
        }
        return moves;
    }

    private MoveCause whyLeft(String node, @Nullable Criterion lostBy) {
        if (!input.claim().needsHolder()) {
            return input.claim().announce() ? MoveCause.Routed : MoveCause.AnnouncementOff;
        }
        return lostBy == null ? MoveCause.NodeRemoved : isShuttingDown(node) ? MoveCause.ShuttingDown : lostBy.cause();
    }

    private boolean isShuttingDown(String name) {
        NodeFacts node = nodes.topology.nodes().get(name);
        return node != null && node.fitness().flaw() == Fitness.Flaw.SHUTTING_DOWN;
    }

    private Finding deadEnd() {
        Candidate closest = nodes.closest();
        if (closest != null) {
            return requireNonNull(closest.unmet(Role.SUCCESSOR).orElseThrow().ofAll())
                    .apply(closest);
        }
        boolean unchecked = input.status() == null && input.claim().conflictCheck();
        return Criterion.finding(
                Reason.NoEligibleNode,
                "No node runs a speaker, so %s is unannounced%s. %s"
                        .formatted(
                                input.address(),
                                unchecked ? " and unchecked for conflicts" : "",
                                NodeFacts.CHECK_SPEAKERS));
    }

    private @Nullable String pinObstacle(Candidate holder) {
        String pin = input.pin();
        if (pin == null || pin.equals(holder.name()) || (present != null && pin.equals(present.name()))) {
            return null;
        }
        Candidate pinned = nodes.named(pin);
        if (pinned == null) {
            return "It is pinned to %s, and no node of that name runs a speaker.%s"
                    .formatted(
                            Text.quote(pin),
                            Spelling.didYouMean(pin, nodes.topology.nodes().keySet()));
        }
        return pinned.unmet(Role.HAVEN)
                .or(() -> pinned.worseThan(holder).findFirst())
                .flatMap(failed -> Optional.ofNullable(failed.ofPinned()))
                .map(words -> "It is pinned to node %s, which cannot take it. %s".formatted(pin, words.apply(pinned)))
                .orElse(null);
    }
}
