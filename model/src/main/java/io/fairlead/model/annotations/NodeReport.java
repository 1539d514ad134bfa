package io.fairlead.model.annotations;

import static java.util.stream.Collectors.toSet;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a speaker has found out about its own node. It rides on the Lease, because the first release's speakers cannot read
 * a Speaker that has a new field.
 *
 * @param withoutIpv6 the links on which IPv6 is turned off
 * @param deprecatedPrefixes the IPv6 prefixes in which the node has none but deprecated addresses
 * @param gateways the next hops of its default routes
 * @param departure why the speaker has stopped, if it has
 */
public record NodeReport(
        ServiceProxy serviceProxy,
        Set<String> withoutIpv6,
        Set<String> deprecatedPrefixes,
        Set<String> gateways,
        Departure departure) {
    public static final NodeReport NONE = new NodeReport(ServiceProxy.Unchecked, Set.of());

    private static final String SERVICE_PROXY = "fairlead.io/service-proxy";
    private static final String WITHOUT_IPV6 = "fairlead.io/without-ipv6";
    private static final String DEPRECATED_PREFIXES = "fairlead.io/deprecated-prefixes";
    private static final String GATEWAYS = "fairlead.io/gateways";
    private static final String DEPARTURE = "fairlead.io/departure";

    public NodeReport(ServiceProxy serviceProxy, Set<String> withoutIpv6) {
        this(serviceProxy, withoutIpv6, Set.of(), Set.of(), Departure.None);
    }

    public NodeReport with(ServiceProxy verdict) {
        return new NodeReport(verdict, withoutIpv6, deprecatedPrefixes, gateways, departure);
    }

    public NodeReport with(Departure why) {
        return new NodeReport(serviceProxy, withoutIpv6, deprecatedPrefixes, gateways, why);
    }

    public enum Departure {
        None,
        /** Its pod is being replaced, and the node goes on forwarding. */
        Replaced,
        NodeShutdown
    }

    /** What the health port of kube-proxy, or of its replacement, says. */
    public enum ServiceProxy {
        Healthy,
        /** It has just stopped answering, or has only just come back, as in a restart. */
        Wavering,
        Unhealthy,
        /** It answered once, and no longer does. */
        Silent,
        /** It has never answered. Some replacements have no such port. */
        Absent,
        /** The speaker has just started, and has no verdict yet. */
        Pending,
        Unchecked;

        public boolean hasFailed() {
            return this == Unhealthy || this == Silent;
        }
    }

    /** Empty for a speaker of an earlier release. */
    public static Optional<NodeReport> read(Map<String, String> annotations) {
        return named(ServiceProxy.values(), annotations.get(SERVICE_PROXY))
                .map(state -> new NodeReport(
                        state,
                        words(annotations, WITHOUT_IPV6),
                        words(annotations, DEPRECATED_PREFIXES),
                        words(annotations, GATEWAYS),
                        named(Departure.values(), annotations.get(DEPARTURE)).orElse(Departure.None)));
    }

    private static <T extends Enum<T>> Optional<T> named(T[] values, @Nullable String name) {
        return Stream.of(values).filter(each -> each.name().equals(name)).findFirst();
    }

    private static Set<String> words(Map<String, String> annotations, String name) {
        return Stream.of(annotations.getOrDefault(name, "").split(" ", -1))
                .filter(word -> !word.isEmpty())
                .collect(toSet());
    }

    public Map<String, String> toAnnotations() {
        return Map.of(
                SERVICE_PROXY,
                serviceProxy.name(),
                DEPARTURE,
                departure.name(),
                WITHOUT_IPV6,
                String.join(" ", new TreeSet<>(withoutIpv6)),
                DEPRECATED_PREFIXES,
                String.join(" ", new TreeSet<>(deprecatedPrefixes)),
                GATEWAYS,
                String.join(" ", new TreeSet<>(gateways)));
    }
}
