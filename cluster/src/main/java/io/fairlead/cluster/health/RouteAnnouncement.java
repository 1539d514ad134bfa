package io.fairlead.cluster.health;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.nodes.Fitness;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words BGP's part of the Announced condition. It names no node while all is well, so that a node's coming and going rewrites no Service. */
public final class RouteAnnouncement {
    private record Path(NodeFacts node, BgpSession session) {}

    private final Topology topology;
    private final ClaimSpec claim;
    private final ClaimRoutes routes;
    private final Ip address;
    private final Announcers announcers;
    private final long changedMs;
    private final List<Path> paths;

    public RouteAnnouncement(Topology topology, ClaimSpec claim, ClaimRoutes routes, @Nullable ClaimStatus status) {
        this.topology = topology;
        this.claim = claim;
        this.routes = routes;
        address = Ip.parse(claim.address());
        announcers = claim.placement().announcers(status);
        changedMs = topology.lastChangeMs(claim);
        paths = pathsOf(routes);
    }

    private List<Path> pathsOf(ClaimRoutes given) {
        return topology.nodes().values().stream()
                .flatMap(node -> given.peersOf(node.name(), node.bgp().orders(), announcers)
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
    Finding finding() {
        List<Path> carrying = carrying();
        if (carrying.isEmpty()) {
            return paths.isEmpty() ? whyNoPath() : whyNoSession(paths);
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

    private @Nullable Finding whyNoSession(List<Path> dead) {
        if (dead.stream().anyMatch(path -> path.session.state() == BgpSession.State.Connecting)) {
            return null;
        }
        BgpSession best = dead.stream()
                .map(Path::session)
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

    private @Nullable Finding whyNoPath() {
        if (routes.routes().isEmpty()) {
            return finding(
                    Reason.NoEligibleNode,
                    "No BGPAdvertisement of pool %s applies to the Service of %s. Check their serviceSelectors."
                            .formatted(claim.pool(), address));
        }
        boolean anyNodeHasPeers = topology.nodes().values().stream()
                .anyMatch(node -> routes.routes().stream()
                        .anyMatch(route -> node.bgp()
                                .orders()
                                .advertisement(route.advertisement())
                                .isPresent()));
        if (!anyNodeHasPeers || routes.weights() == null) {
            return finding(
                    Reason.NoBgpSession,
                    "No node has a BGPPeer to advertise %s to. \"kubectl describe flpeers,flbgp\" tells whether they exist, are valid and select the same nodes."
                            .formatted(address));
        }
        Map<String, Integer> localPods = topology.commonPods(claim, address.family());
        if (localPods != null
                && pathsOf(new ClaimRoutes(routes.routes(), localPods, routes.layer2()))
                        .isEmpty()) {
            return claim.services().stream().map(ClaimMember::key).anyMatch(topology.balanced())
                    ? Announcement.noBalancer(address)
                    : Announcement.noLocalPod(address);
        }
        return whyWithheld();
    }

    /** Null while the conflict check runs. A session that is down comes first, since traffic would meet it first. */
    private @Nullable Finding whyWithheld() {
        List<Path> waiting = pathsOf(new ClaimRoutes(routes.routes(), null, routes.layer2()));
        if (!waiting.isEmpty() && waiting.stream().noneMatch(path -> path.session.carries(address.family()))) {
            return whyNoSession(waiting);
        }
        return topology.anyPodServes(claim, address.family())
                ? null
                : finding(
                        Reason.NoEndpoints,
                        "The Service has no ready pod, so no node advertises %s. Check the Service's selector and its pods' readiness."
                                .formatted(address));
    }

    private static Finding finding(Reason reason, String message) {
        return Finding.of(Names.ANNOUNCED, reason, message);
    }
}
