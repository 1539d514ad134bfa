package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.model.claim.Announcers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClaimRoutes(
        @JsonPropertyDescription(
                "One for each BGPAdvertisement that applies. The nodes that it selects advertise the route.")
        List<Route> routes,

        @JsonPropertyDescription(
                "Where not every node can serve the address: those that can. Each has its number of ready pods or balancers if traffic must stay on its node, and otherwise 0. While it is empty, no node advertises the address.")
        @Nullable
        Map<String, Integer> weights,

        @JsonPropertyDescription("Whether neighbours on the LAN are answered too, by ARP or NDP.")
        boolean layer2) {

    public ClaimRoutes {
        routes = requireNonNullElse(routes, List.of());
    }

    public record Route(
            @Required @JsonPropertyDescription("The BGPAdvertisement's name.")
            String advertisement,

            @JsonPropertyDescription("The length of the prefix that is advertised.")
            int prefixLength,

            @JsonPropertyDescription(
                    "Whether only the holder and the standbys advertise it, the holder with the best MED.")
            boolean singleNode) {

        /** The terms on which a node advertises it while those in {@code weights} can serve the address. */
        public Optional<NodeAdvertisement> offer(
                @Nullable Map<String, Integer> weights, String node, SpeakerSpec orders, Announcers announcers) {
            return orders.advertisement(advertisement)
                    .filter(terms -> singleNode
                            ? (weights == null || !weights.isEmpty())
                                    && announcers.inOrder().contains(node)
                            : weights != null ? weights.containsKey(node) : !terms.withdrawn());
        }
    }

    public boolean needsHolder() {
        return layer2 || routes.stream().anyMatch(Route::singleNode);
    }

    /** Whether routers spread the traffic over several nodes. */
    public boolean spreads() {
        return routes.stream().anyMatch(route -> !route.singleNode);
    }

    /** Whether no node may advertise the address: it has no pod, or another machine may have it. */
    public boolean withheld() {
        return weights != null && weights.isEmpty();
    }

    /** The terms on which a node advertises the route, if it does. Every role takes this from here. */
    public Optional<NodeAdvertisement> offer(Route route, String node, SpeakerSpec orders, Announcers announcers) {
        return route.offer(weights, node, orders, announcers);
    }

    /** The peers to which a node sends any of the routes while its sessions are up. */
    public Stream<String> peersOf(String node, SpeakerSpec orders, Announcers announcers) {
        return routes.stream()
                .flatMap(route -> offer(route, node, orders, announcers).stream())
                .flatMap(terms -> terms.peers().stream())
                .distinct();
    }
}
