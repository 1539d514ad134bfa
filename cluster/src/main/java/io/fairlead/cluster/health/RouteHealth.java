package io.fairlead.cluster.health;

import static io.fairlead.cluster.health.AddressHealth.finding;
import static io.fairlead.cluster.health.AddressHealth.warning;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.placement.RoutePlan;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** BGP's part of an address's health. It names no node while all is well, so that a node's coming and going rewrites no Service. */
final class RouteHealth {
    record Path(NodeFacts node, BgpSession session) {}

    private static final ClaimRoutes NO_ROUTES = new ClaimRoutes(List.of(), null, true);

    private final AddressFacts facts;
    private final Ip address;
    private final ClaimRoutes routes;
    private final Announcers announcers;
    private @Nullable List<Path> found;

    RouteHealth(AddressFacts facts) {
        this.facts = facts;
        address = facts.address();
        routes = requireNonNullElse(facts.claim().bgp(), NO_ROUTES);
        announcers = facts.claim().placement().announcers(facts.status());
    }

    /** Finds the paths when they are first asked for, since that goes through every node. */
    List<Path> all() {
        if (found == null && !routes.routes().isEmpty()) {
            found = facts.nodes().values().stream()
                    .flatMap(node -> routes.peersOf(node.name(), node.bgp().orders(), announcers)
                            .map(peer -> new Path(node, node.session(peer))))
                    .toList();
        }
        return requireNonNullElse(found, List.of());
    }

    private Stream<Path> carrying() {
        return all().stream().filter(path -> path.session.carries(address.family()));
    }

    Stream<String> advertisers() {
        return carrying().map(path -> path.node.name());
    }

    /** One path is enough. Empty while a session, or a change to one, is on its way. */
    Optional<Finding> announced() {
        List<Path> carrying = carrying().toList();
        if (carrying.isEmpty()) {
            return all().isEmpty()
                    ? Optional.ofNullable(facts.routePlan()).flatMap(this::whyNoPath)
                    : whyNoSession(all().stream().map(Path::session).toList());
        }
        NodeFacts first = carrying.getFirst().node;
        Fitness.Flaw flaw = first.fitness().flaw();
        if (flaw != null && carrying.stream().noneMatch(this::forwards)) {
            return finding(
                    Reason.NodeUnfit,
                    "%s, and no fit node can advertise %s in its place. %s"
                            .formatted(flaw.of(first.name()), address, flaw.cure));
        }
        // As with a session on its first attempt, a router may still have the routes from before a restart, or none.
        if (carrying.stream().allMatch(path -> path.node.bgp().holdsRoutesBack())) {
            return Optional.empty();
        }
        String peers = carrying.stream()
                .map(path -> path.session.peer())
                .distinct()
                .sorted()
                .collect(joining(", "));
        String message = "%s is advertised by BGP to %s.".formatted(address, peers);
        Fitness.Flaw stale = Fitness.Flaw.STALE_RULES;
        // A node with stale rules hears no order to withdraw, so it may still draw its share.
        return all().stream()
                .map(Path::node)
                .filter(node -> routes.spreads()
                        && node.fitness().flawFor(facts.endpointsChangedMs()).equals(Optional.of(stale)))
                .findFirst()
                .flatMap(node -> finding(
                        Reason.AnnouncedWithWarnings,
                        "%s %s. If it still runs, its share of the traffic may go to pods that are gone. %s"
                                .formatted(message, stale.of(node.name()), stale.cure)))
                .or(() -> finding(Reason.Announced, message));
    }

    private boolean forwards(Path path) {
        return path.node.fitness().forwards(facts.endpointsChangedMs());
    }

    /** A session that is down comes first, since traffic would meet it first. */
    private Optional<Finding> whyNoPath(RoutePlan plan) {
        RoutePlan.Unserved unserved = plan.unserved(routes);
        List<BgpSession> ready = unserved.ready();
        return !ready.isEmpty() && ready.stream().noneMatch(session -> session.carries(address.family()))
                ? whyNoSession(ready)
                : Optional.ofNullable(unserved.cause());
    }

    /** Empty while a session is on its first attempt, since the router keeps a restarting speaker's routes. */
    private Optional<Finding> whyNoSession(List<BgpSession> dead) {
        if (dead.stream().anyMatch(session -> session.state() == BgpSession.State.Connecting)) {
            return Optional.empty();
        }
        BgpSession best = Collections.min(dead, Comparator.comparing(BgpSession::state));
        return best.state() == BgpSession.State.Established
                ? finding(
                        Reason.NoBgpSession,
                        "No BGP session carries %s, as %s needs. Set dualStackAddressFamily on BGPPeer %s and activate the family on the router, or add a peer of that family."
                                .formatted(address.family(), address, best.peer()))
                : finding(
                        Reason.NoBgpSession,
                        "No BGP session carries %s. From node %s to BGPPeer %s: %s"
                                .formatted(address, best.node(), best.peer(), String.valueOf(best.message())));
    }

    Optional<Finding> pathsDown() {
        List<BgpPath> down = all().stream()
                .filter(path -> whyDown(path) != null)
                .map(this::describe)
                .toList();
        if (down.isEmpty()) {
            return Optional.empty();
        }
        BgpPath worst = Collections.max(down, Comparator.comparing(BgpPath::state));
        String count = "%d of the %d paths to %s %s down."
                .formatted(down.size(), all().size(), address, down.size() == 1 ? "is" : "are");
        String cause =
                "From node %s to BGPPeer %s: %s".formatted(worst.node(), worst.peer(), String.valueOf(worst.why()));
        return warning("PathsDown", count + " " + cause);
    }

    List<BgpPath> paths() {
        return all().stream().map(this::describe).toList();
    }

    private BgpPath describe(Path path) {
        String node = path.node.name();
        String why = whyDown(path);
        BgpPath.State state;
        if (why != null) {
            boolean onItsWay =
                    path.session.state() == BgpSession.State.Connecting || path.session.carries(address.family());
            state = onItsWay ? BgpPath.State.Connecting : BgpPath.State.Down;
        } else if (routes.spreads()) {
            state = path.node.bgp().orders().leaving() ? BgpPath.State.Leaving : BgpPath.State.Advertised;
        } else {
            state = node.equals(announcers.holder()) ? BgpPath.State.Advertised : BgpPath.State.Standby;
        }
        Map<String, Integer> weights = routes.weights();
        int weight = weights == null || !routes.spreads() ? 0 : weights.getOrDefault(node, 0);
        return new BgpPath(node, path.session.peer(), state, weight > 0 ? weight : null, why);
    }

    private @Nullable String whyDown(Path path) {
        BgpSession session = path.session;
        return switch (session.state()) {
            case Established -> {
                if (!session.carries(address.family())) {
                    yield "The session does not carry " + address.family() + ".";
                }
                yield path.node.bgp().holdsRoutesBack()
                        ? "The speaker holds its routes back until it has seen the node's service proxy at work."
                        : null;
            }
            case Connecting -> "The session is connecting.";
            case Down -> requireNonNullElse(session.message(), "The session is down.");
        };
    }
}
