package io.fairlead.cluster.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.WaysBack;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.text.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an address's health that depends on its nodes' routes back to the clients. Nobody knows where the clients
 * are, so only a trouble that shuts out all of them is a fault.
 */
final class WayBackHealth {
    /** What the nodes that are named together have in common. */
    private record Told(Detour.Harm harm, String cause, DetourCure cure) {}

    private final AddressFacts facts;
    private final RouteHealth routes;
    private final Announcers announcers;

    WayBackHealth(AddressFacts facts, RouteHealth routes) {
        this.facts = facts;
        this.routes = routes;
        announcers = facts.claim().placement().announcers(facts.status());
    }

    /** Adds the worst trouble to a condition that holds. It names one node, so that others' coming and going rewrites nothing. */
    Finding addedTo(Finding announced) {
        Detour worst = inUse().min(Comparator.comparing(this::harm)).orElse(null);
        if (worst == null) {
            return announced;
        }
        WayBackTrouble trouble = trouble(told(worst), List.of(worst));
        Finding found = trouble.finding();
        boolean decides = !found.holds() || (WayBackTrouble.isToldBy(found.reason()) && !announced.warning());
        return (decides ? found : announced).withMessage(announced.message() + " " + trouble.inOneText());
    }

    List<WayBackTrouble> troubles() {
        return detours().collect(groupingBy(this::told, LinkedHashMap::new, toList())).entrySet().stream()
                .map(alike -> trouble(alike.getKey(), alike.getValue()))
                .toList();
    }

    Stream<Detour> inUse() {
        return detours().filter(this::carries);
    }

    private Stream<Detour> detours() {
        Stream<Detour> answered = facts.claim().answersOnLan()
                ? announcers.inOrder().stream()
                        .flatMap(name -> Stream.ofNullable(facts.nodes().get(name)))
                        .filter(node -> !node.waysBack().detours().isEmpty())
                        .flatMap(node -> answered(node).stream())
                : Stream.empty();
        Stream<Detour> routed = routes.all().stream()
                .filter(path -> !path.node().waysBack().routers().isEmpty())
                .flatMap(path -> routed(path.node(), path.session().peer()).stream());
        return Stream.concat(answered, routed).filter(detour -> detour.harm() != Detour.Harm.NONE);
    }

    private Optional<Detour> answered(NodeFacts node) {
        return Link.choose(node.links(), facts.address(), interfacesOf(node)).flatMap(link -> from(node, link, null));
    }

    /** A network that peers with a node on both links expects replies through either. */
    private Optional<Detour> routed(NodeFacts node, String peer) {
        Map<String, WaysBack.Router> routers = node.waysBack().routers();
        return Optional.ofNullable(routers.get(peer))
                .flatMap(router -> from(node, router.link(), router.address()))
                .filter(detour -> detour.isFiltered()
                        || routers.values().stream()
                                .noneMatch(other -> detour.path()
                                        .repliesThrough()
                                        .contains(other.link().name())));
    }

    private Optional<Detour> from(NodeFacts node, Link link, @Nullable Ip peer) {
        return node.waysBack()
                .detourFrom(link, facts.address().family())
                .map(path -> new Detour(facts.address(), node, link, path, peer));
    }

    private List<String> interfacesOf(NodeFacts node) {
        return facts.claim().placement().interfacesOf(node.name());
    }

    private boolean carries(Detour detour) {
        ClaimRoutes bgp = facts.claim().bgp();
        return (bgp != null && bgp.spreads()) || detour.node().name().equals(announcers.holder());
    }

    /** One dead link is not the end of an address that has other ways in. */
    private Detour.Harm harm(Detour detour) {
        Detour.Harm harm = detour.harm();
        boolean otherWaysIn =
                facts.claim().bgp() != null || interfacesOf(detour.node()).size() > 1;
        return harm == Detour.Harm.EVERY_REQUEST_DROPPED && otherWaysIn ? Detour.Harm.FAR_REQUESTS_DROPPED : harm;
    }

    private Told told(Detour detour) {
        String caveat = detour.hasRuleForAddress()
                ? " The node's rule for that source prevents this only under IPVS, since a pod's reply is otherwise routed before it has that source."
                : "";
        return new Told(harm(detour), detour.cause() + caveat, DetourCure.of(detour));
    }

    private WayBackTrouble trouble(Told told, List<Detour> alike) {
        List<String> nodes =
                alike.stream().map(detour -> detour.node().name()).distinct().toList();
        String message = "On %s %s, %s %s"
                .formatted(nodes.size() == 1 ? "node" : "nodes", Text.some(nodes, 20), told.cause, told.cure.advice());
        Finding finding;
        if (alike.stream().noneMatch(this::carries)) {
            finding = new Finding(
                    Names.ANNOUNCED, true, "StandbyWithoutWayBack", "This matters after a failover. " + message, false);
        } else {
            finding = switch (told.harm) {
                case EVERY_REQUEST_DROPPED -> Finding.of(Names.ANNOUNCED, Reason.NoWayBack, message);
                case FAR_REQUESTS_DROPPED -> Finding.of(Names.ANNOUNCED, Reason.AnnouncedToSubnetOnly, message);
                case FAR_REPLIES_ASTRAY, NONE -> new Finding(Names.ANNOUNCED, true, "RepliesLeaveElsewhere", message, true);
            };
        }
        return new WayBackTrouble(finding, told.cure.command());
    }
}
