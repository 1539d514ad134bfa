package io.fairlead.cluster.health;

import io.fairlead.api.v1beta1.ReturnPath;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Text;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One link by which an address's requests reach a node, and from which the way back leads elsewhere.
 *
 * @param peer the address of the BGP peer that sends the requests
 */
record Detour(
        Ip address,
        NodeFacts node,
        Link link,
        ReturnPath path,
        @Nullable Ip peer,
        Use use) {
    /** What the link is to the address. */
    enum Use {
        ONLY_WAY_IN,
        ONE_OF_SEVERAL,
        STANDBY
    }

    /** Worst first. */
    enum Harm {
        EVERY_REQUEST_DROPPED,
        FAR_REQUESTS_DROPPED,
        /** Whether the replies arrive depends on the routers. */
        FAR_REPLIES_ASTRAY,
        NONE
    }

    static Optional<Detour> from(Ip address, NodeFacts node, Link link, @Nullable Ip peer, Use use) {
        return node.waysBack()
                .detourFrom(link, address.family())
                .map(path -> new Detour(address, node, link, path, peer, use));
    }

    Harm harm() {
        if (sourcesRouted().anyMatch(this::mayBePods) || !(isFiltered() || repliesGoAstray())) {
            return Harm.NONE;
        }
        if (!isFiltered() || hasRuleForAddress()) {
            return Harm.FAR_REPLIES_ASTRAY;
        }
        return path.hasRoutes() || use == Use.ONE_OF_SEVERAL ? Harm.FAR_REQUESTS_DROPPED : Harm.EVERY_REQUEST_DROPPED;
    }

    /** On a link with no IPv4 address, Linux's loose filter is as strict as the strict one. */
    boolean isFiltered() {
        return !(path.routesMarked() && path.filterSeesMarks())
                && (path.filter() == ReturnPath.Filter.Strict
                        || (path.filter() == ReturnPath.Filter.Loose
                                && subnets().findAny().isEmpty()));
    }

    /** A second link to the same network is as good a way back as the first. */
    boolean repliesGoAstray() {
        return !path.routesMarked()
                && node.links().stream()
                        .filter(other -> path.repliesThrough().contains(other.name()))
                        .noneMatch(other -> subnets().anyMatch(own -> other.reaches(own.address())));
    }

    /** Such a rule helps only under IPVS, which routes a reply again once it has the address as its source. */
    boolean hasRuleForAddress() {
        return sourcesRouted().anyMatch(source -> source.contains(address));
    }

    /** A reply is routed while its source is still the pod's address, so a rule for the pods' range is a way back. */
    private boolean mayBePods(Subnet source) {
        return source.hostBits() > 0 && !source.contains(address) && !link.reaches(source.address());
    }

    private Stream<Subnet> sourcesRouted() {
        return path.routedSources().stream().flatMap(source -> {
            try {
                return Stream.of(Subnet.parse(source));
            } catch (IllegalArgumentException unreadable) {
                return Stream.empty();
            }
        });
    }

    /** The link's own, of the address's family. */
    Stream<Subnet> subnets() {
        return link.subnets().stream().filter(subnet -> subnet.address().family() == address.family());
    }

    /** The cause in words, as they follow "On NODE, ". */
    String cause() {
        String name = Text.oneLine(link.name(), 15);
        String other = Text.oneLine(Text.some(path.repliesThrough()), 100);
        if (!isFiltered()) {
            return "%s replies to clients beyond the subnet of %s leave through %s, and a router may drop them."
                    .formatted(address.family(), name, other);
        }
        return path.hasRoutes()
                ? "rp_filter drops the %s requests that reach %s from beyond its subnet, because the way back leads through %s."
                        .formatted(address.family(), name, other)
                : "rp_filter drops every %s request that reaches %s, because every way back leads through another interface."
                        .formatted(address.family(), name);
    }
}
