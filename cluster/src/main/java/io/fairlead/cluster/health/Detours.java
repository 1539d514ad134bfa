package io.fairlead.cluster.health;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.WaysBack;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.claim.Announcers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the links by which an address's requests arrive, and from which the way back leads elsewhere. */
final class Detours {
    private final AddressFacts facts;
    private final RouteHealth routes;

    Detours(AddressFacts facts, RouteHealth routes) {
        this.facts = facts;
        this.routes = routes;
    }

    /** Those of the nodes' own addresses that a Service shows. */
    static Stream<Detour> ofOwners(Collection<NodeFacts> listed, Set<Ip> shown) {
        return listed.stream()
                .filter(node -> !node.waysBack().detours().isEmpty())
                .flatMap(node -> node.links().stream()
                        .flatMap(link -> link.subnets().stream()
                                .map(Subnet::address)
                                .filter(shown::contains)
                                .flatMap(own -> Detour.from(own, node, link, null, Detour.Use.ONLY_WAY_IN).stream())));
    }

    /** Those of a claimed address, on the nodes that answer for it or advertise it, and on their standbys. */
    Stream<Detour> ofClaim() {
        Stream<Detour> answered = facts.claim().answersOnLan()
                ? announcers().inOrder().stream()
                        .flatMap(name -> Stream.ofNullable(facts.nodes().get(name)))
                        .filter(node -> !node.waysBack().detours().isEmpty())
                        .flatMap(node -> answered(node).stream())
                : Stream.empty();
        Stream<Detour> routed = routes.all().stream()
                .filter(path -> !path.node().waysBack().routers().isEmpty())
                .flatMap(path -> routed(path.node(), path.session().peer()).stream());
        return Stream.concat(answered, routed);
    }

    private Optional<Detour> answered(NodeFacts node) {
        return Link.choose(node.links(), facts.address(), interfacesOf(node))
                .flatMap(link -> Detour.from(facts.address(), node, link, null, useOf(node)));
    }

    /** A network that peers with a node on both links expects replies through either. */
    private Optional<Detour> routed(NodeFacts node, String peer) {
        Map<String, WaysBack.Router> routers = node.waysBack().routers();
        return Optional.ofNullable(routers.get(peer))
                .flatMap(router -> Detour.from(facts.address(), node, router.link(), router.address(), useOf(node)))
                .filter(detour -> detour.isFiltered()
                        || routers.values().stream()
                                .map(other -> other.link().name())
                                .noneMatch(detour.path().repliesThrough()::contains));
    }

    private Detour.Use useOf(NodeFacts node) {
        ClaimRoutes bgp = facts.claim().bgp();
        if ((bgp == null || !bgp.spreads()) && !node.name().equals(announcers().holder())) {
            return Detour.Use.STANDBY;
        }
        return bgp != null || interfacesOf(node).size() > 1 ? Detour.Use.ONE_OF_SEVERAL : Detour.Use.ONLY_WAY_IN;
    }

    private Announcers announcers() {
        return facts.claim().placement().announcers(facts.status());
    }

    private List<String> interfacesOf(NodeFacts node) {
        return facts.claim().placement().interfacesOf(node.name());
    }
}
