package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.ReturnPath;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The links of a node whose replies to far clients leave through another link.
 *
 * @param routers by BGPPeer, those that are on one of the node's links. Empty unless one is on a link with a detour, so
 *     that an ordinary node costs an address's judge nothing.
 */
public record WaysBack(List<ReturnPath> detours, Map<String, Router> routers) {
    public static final WaysBack DIRECT = new WaysBack(List.of(), Map.of());

    /** An unnumbered peer has no address. */
    public record Router(Link link, @Nullable Ip address) {}

    public static WaysBack of(List<ReturnPath> paths, List<Link> links, SpeakerSpec orders) {
        List<ReturnPath> detours = paths.stream()
                .filter(path -> !path.repliesThrough().isEmpty()
                        && !path.repliesThrough().contains(path.interfaceName()))
                .toList();
        if (detours.isEmpty()) {
            return DIRECT;
        }
        Map<String, Router> routers = new HashMap<>();
        for (NodePeer peer : orders.peers()) {
            Ip address = Ip.tryParse(peer.address()).orElse(null);
            links.stream()
                    .filter(link -> peer.interfaceName() != null
                            ? link.name().equals(peer.interfaceName())
                            : address != null && link.reaches(address))
                    .findFirst()
                    .ifPresent(link -> routers.put(peer.name(), new Router(link, address)));
        }
        boolean matter = detours.stream()
                .anyMatch(path -> routers.values().stream()
                        .anyMatch(router -> router.link.name().equals(path.interfaceName())));
        return new WaysBack(detours, matter ? routers : Map.of());
    }

    public Optional<ReturnPath> detourFrom(Link link, Family family) {
        return detours.stream()
                .filter(path -> path.family() == family && path.interfaceName().equals(link.name()))
                .findFirst();
    }
}
