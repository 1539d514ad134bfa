package io.fairlead.cluster.health;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.RoutePlan;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.nodes.Fitness;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words BGP's part of the Announced condition. It names no node while all is well, so that a node's coming and going rewrites no Service. */
public final class RouteAnnouncement {
    private record Path(NodeFacts node, BgpSession session) {}

    private final ClaimRoutes routes;
    private final Ip address;
    private final long changedMs;
    private final List<Path> paths;

    public RouteAnnouncement(Topology topology, ClaimSpec claim, ClaimRoutes routes, @Nullable ClaimStatus status) {
        this.routes = routes;
        address = Ip.parse(claim.address());
        Announcers announcers = claim.placement().announcers(status);
        changedMs = topology.lastChangeMs(claim);
        paths = topology.nodes().values().stream()
                .flatMap(node -> routes.peersOf(node.name(), node.bgp().orders(), announcers)
                        .map(peer -> new Path(node, node.session(peer))))
                .toList();
    }

    private List<Path> carrying() {
        return paths.stream()
                .filter(path -> path.session.carries(address.family()))
                .toList();
    }

    /** The nodes whose routes a router has. */
    public Stream<String> nodes() {
        return carrying().stream().map(path -> path.node.name());
    }

    /** Null while a session, or a change to one, is on its way. */
    @Nullable
    Finding finding(RoutePlan plan) {
        List<Path> carrying = carrying();
        if (carrying.isEmpty()) {
            return paths.isEmpty()
                    ? whyNoPath(plan.unserved(routes))
                    : whyNoSession(paths.stream().map(Path::session).toList());
        }
        NodeFacts first = carrying.getFirst().node;
        Fitness.Flaw flaw = first.fitness().flaw();
        if (flaw != null
                && carrying.stream().noneMatch(path -> path.node.fitness().forwards(changedMs))) {
            return finding(
                    Reason.NodeUnfit,
                    "%s, and no fit node can advertise %s in its place. %s"
                            .formatted(flaw.of(first.name()), address, flaw.cure));
        }
        String message = "%s is advertised by BGP to %s."
                .formatted(
                        address,
                        carrying.stream()
                                .map(path -> path.session.peer())
                                .distinct()
                                .sorted()
                                .collect(joining(", ")));
        return staleNode()
                .map(node -> finding(
                        Reason.AnnouncedWithWarnings,
                        "%s %s. If it still runs, its share of the traffic may go to pods that are gone. %s"
                                .formatted(message, Fitness.Flaw.STALE_RULES.of(node), Fitness.Flaw.STALE_RULES.cure)))
                .orElseGet(() -> finding(Reason.Announced, message));
    }

    /** Such a node hears no order to withdraw. */
    private Optional<String> staleNode() {

        return paths.stream()
                .map(Path::node)
                .filter(node -> routes.spreads()
                        && node.fitness().flawFor(changedMs).equals(Optional.of(Fitness.Flaw.STALE_RULES)))
                .map(NodeFacts::name)
                .findFirst();
    }

    private @Nullable Finding whyNoSession(List<BgpSession> dead) {
        if (dead.stream().anyMatch(session -> session.state() == BgpSession.State.Connecting)) {
            return null;
        }
        BgpSession best = dead.stream()
                .min(Comparator.comparing(BgpSession::state))
                .orElseThrow();
        return finding(
                Reason.NoBgpSession,
                best.state() == BgpSession.State.Established
                        ? "No BGP session carries %s, as %s needs. Set dualStackAddressFamily on BGPPeer %s and activate the family on the router, or add a peer of that family."
                                .formatted(address.family(), address, best.peer())
                        : "No BGP session carries %s. From node %s to BGPPeer %s: %s"
                                .formatted(address, best.node(), best.peer(), best.message()));
    }

    /** A session that is down comes first, since traffic would meet it first. */
    private @Nullable Finding whyNoPath(RoutePlan.Unserved unserved) {
        List<BgpSession> ready = unserved.ready();
        return !ready.isEmpty() && ready.stream().noneMatch(session -> session.carries(address.family()))
                ? whyNoSession(ready)
                : unserved.cause();
    }

    private static Finding finding(Reason reason, String message) {
        return Finding.of(Names.ANNOUNCED, reason, message);
    }
}
