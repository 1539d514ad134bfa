package io.fairlead.cluster.placement;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.placement.Criterion.Role;
import io.fairlead.model.addresses.Link;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one node has to offer to one address. The {@link Criterion criteria} judge it. */
public final class Candidate {

    public final NodeFacts facts;

    /** The interfaces that the advertisements allow on it. Empty means any. */
    public final List<String> interfaces;

    final Candidates among;
    final @Nullable Link link;

    /** How many of the requirements it meets before it fails one. */
    final int requirementsMet;

    private final List<AdvertisementSpec> advertisements;
    private final Map<Role, Rank> ranks = new EnumMap<>(Role.class);

    Candidate(NodeFacts facts, Candidates among) {
        this.facts = facts;
        this.among = among;
        advertisements = among.advertisements.stream()
                .filter(each -> Selector.allows(each.nodeSelectors(), facts.labels()))
                .toList();
        interfaces = advertisements.stream().anyMatch(each -> each.interfaces().isEmpty())
                ? List.of()
                : advertisements.stream()
                        .flatMap(each -> each.interfaces().stream())
                        .map(String::strip)
                        .distinct()
                        .sorted()
                        .toList();
        link = Link.choose(facts.links(), among.address, interfaces).orElse(null);
        requirementsMet = (int) among.requirements.stream()
                .takeWhile(each -> each.isMetBy(this, Role.HOLDER))
                .count();
    }

    public String name() {
        return facts.name();
    }

    public boolean inSubnet() {
        return link != null && link.reaches(among.address);
    }

    /** What keeps the node from forwarding for the address's Services. */
    public Optional<Fitness.Flaw> flaw() {
        return facts.fitness().flawFor(among.endpointsChangedMs);
    }

    public boolean isRequested() {
        return name().equals(among.requested);
    }

    boolean isEligible() {
        return requirementsMet == among.requirements.size();
    }

    /** Whether it lacks nothing but pods, if even those. */
    boolean canCheck() {
        return requirementsMet >= among.requirements.size() - 1;
    }

    /** The first requirement that it fails in this role. Its speaker counts last. */
    Optional<Criterion> unmet(Role role) {
        return isEligible()
                ? Optional.of(Criterion.SPEAKING).filter(each -> !each.isMetBy(this, role))
                : Optional.of(among.requirements.get(requirementsMet));
    }

    /** Whether it is known to work, and so is worth the connections that a move breaks. */
    boolean isHaven() {
        return Criterion.SPEAKING.isMetBy(this, Role.HAVEN) && Criterion.FIT.isMetBy(this, Role.HAVEN);
    }

    Rank rank(Role role) {
        return ranks.computeIfAbsent(
                role, _ -> new Rank(each -> each.shortfall().applyAsInt(this, role)));
    }

    /** The preferences in which it, as a haven, does worse than the holder. */
    Stream<Criterion> worseThan(Candidate holder) {
        return Criterion.PREFERENCES.stream()
                .filter(each -> each.shortfall().applyAsInt(this, Role.HAVEN)
                        > each.shortfall().applyAsInt(holder, Role.HOLDER));
    }

    boolean isAdvertised() {
        return !advertisements.isEmpty()
                && (among.limiting.isEmpty()
                        || among.limiting.stream()
                                .flatMap(route -> Stream.ofNullable(
                                        among.topology.bgpAdvertisements().get(route.advertisement())))
                                .anyMatch(each -> Selector.allows(each.nodeSelectors(), facts.labels())));
    }

    boolean hasLocalPods() {
        return among.localPods.stream().allMatch(pods -> pods.containsKey(name()));
    }

    boolean staysWhenCordoned() {
        return advertisements.stream().anyMatch(each -> !requireNonNullElse(each.moveOnCordon(), true));
    }

    int weight() {
        return advertisements.stream()
                .mapToInt(each -> each.weightOf(facts.labels()))
                .sum();
    }

    /** Whether routers cannot send to the node. A speaker that has just restarted is given the benefit of the doubt. */
    boolean isUnrouted() {
        return !among.singleRoutes.isEmpty()
                && among.singleSessions(facts)
                        .noneMatch(session -> session.carries(among.address.family())
                                || session.state() == BgpSession.State.Connecting);
    }

    /** Whether that has outlasted a router's restart. Waiting costs nothing, since a router that runs uses a standby's route. */
    boolean isUnroutedForLong() {
        return isUnrouted()
                && among.singleSessions(facts)
                        .allMatch(session -> session.state() == BgpSession.State.Established
                                || facts.bgp().lost().contains(session.peer()));
    }
}
