package io.fairlead.cluster.health;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.Ip;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Whether an address works, and why. The Announced condition, the health metric and the commands only show this.
 * What is known not to work is a fault. What may not work, and cannot be tried, is a warning.
 */
public final class AddressHealth {
    private final AddressFacts facts;
    private final HolderHealth holder;
    private final RouteHealth routes;
    private final WayBackHealth wayBack;

    private AddressHealth(AddressFacts facts) {
        this.facts = facts;
        holder = new HolderHealth(facts);
        routes = new RouteHealth(facts);
        wayBack = new WayBackHealth(new Detours(facts, routes)::ofClaim);
    }

    public static AddressHealth of(AddressFacts facts) {
        return new AddressHealth(facts);
    }

    /** The Announced condition of a Service with these addresses: the worst of theirs, or empty while news is on its way. */
    public static Optional<Finding> announced(List<AddressHealth> addresses) {
        List<Finding> findings =
                addresses.stream().flatMap(each -> each.announced().stream()).toList();
        String message = findings.stream().map(Finding::message).distinct().collect(joining(" "));
        return findings.stream()
                .min(Comparator.comparing(Finding::holds).thenComparing(each -> !each.warning()))
                .filter(worst -> findings.size() == addresses.size() || !worst.holds())
                .map(worst -> worst.withMessage(message));
    }

    /** The Announced condition of a Service that shows these nodes' own addresses. Empty if there is none to judge. */
    public static Optional<Finding> announcedByOwners(
            Collection<NodeFacts> listed, Set<Ip> shown, long endpointsChangedMs) {
        return NodeListHealth.of(listed, endpointsChangedMs).map(wayBackOfOwners(listed, shown)::addedTo);
    }

    public static WayBackHealth wayBackOfOwners(Collection<NodeFacts> listed, Set<Ip> shown) {
        return new WayBackHealth(() -> Detours.ofOwners(listed, shown));
    }

    /** Whether traffic reaches a node that forwards it. Empty while that cannot be told, as before a node's report. */
    public Optional<Finding> announced() {
        return wayIn().map(wayBack::addedTo);
    }

    public WayBackHealth wayBack() {
        return wayBack;
    }

    private Optional<Finding> wayIn() {
        ClaimRoutes bgp = facts.claim().bgp();
        if (bgp == null || !bgp.needsHolder()) {
            return bgp == null ? holder.announced() : routes.announced();
        }
        Optional<Finding> held = holder.announced();
        if (held.isPresent() && !held.get().holds()) {
            return held;
        }
        return routes.announced()
                .flatMap(routed -> !routed.holds()
                        ? Optional.of(routed)
                        : held.map(each ->
                                (each.warning() ? each : routed).withMessage(routed.message() + " " + each.message())));
    }

    /** Whether {@link #announced()} can change with the state of a node that does not hold the address. */
    public boolean dependsOnOtherNodes() {
        return facts.claim().bgp() != null || holder.dependsOnOtherNodes();
    }

    /** A warning that the holder goes on with old rules, which serve only until the Service changes. */
    public Optional<Finding> holderInDoubt() {
        return holder.doubt();
    }

    /**
     * Says that clients need a route of their own. That is a fault if no node's subnet has the address, and otherwise a
     * warning. The Announced condition stays True beside it, since the holder does answer.
     */
    public Optional<Finding> outsideSubnets() {
        return holder.outsideSubnets();
    }

    /** Whether {@link #outsideSubnets} is a fault. It words nothing, so every scrape can ask it of every address. */
    boolean isOutsideEverySubnet() {
        return holder.isOutsideEverySubnet();
    }

    /** A warning that some of the paths carry nothing. */
    public Optional<Finding> pathsDown() {
        return routes.pathsDown();
    }

    /** Empty unless BGP advertises the address. */
    public List<BgpPath> paths() {
        return routes.paths();
    }

    /** The nodes that have a session for the address's route. */
    public Stream<String> advertisers() {
        return routes.advertisers();
    }

    static Optional<Finding> finding(Reason reason, String message) {
        return Optional.of(Finding.of(Names.ANNOUNCED, reason, message));
    }

    static Optional<Finding> warning(String reason, String message) {
        return Optional.of(new Finding(Names.ANNOUNCED, true, reason, message, true));
    }
}
