package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a speaker has found out about its own node. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NodeReport(
        @Required
        @JsonPropertyDescription(
                "What the health port of kube-proxy, or of its replacement, says. Wavering: it may be"
                        + " restarting. Silent: it has stopped answering. Absent: it never has. Pending: there is no verdict yet.")
        ServiceProxy serviceProxy,

        @JsonPropertyDescription("The interfaces on which IPv6 is turned off.")
        Set<String> withoutIpv6,

        @JsonPropertyDescription("The IPv6 prefixes in which the node has none but deprecated addresses.")
        Set<String> deprecatedPrefixes,

        @JsonPropertyDescription("The next hops of the node's default routes.")
        Set<String> gateways,

        @Required
        @JsonPropertyDescription(
                "Why the speaker has stopped. Replaced: its pod is being replaced, and the node goes on"
                        + " forwarding. NodeShutdown: the node is shutting down.")
        Departure departure,

        @JsonPropertyDescription(
                "Whether the speaker sends no BGP route yet, because it has not seen the service proxy at work.")
        boolean holdsRoutesBack) {

    public static final NodeReport NONE =
            new NodeReport(ServiceProxy.Unchecked, Set.of(), Set.of(), Set.of(), Departure.None, false);

    /** Stands in for a report that has not been heard. Like any that is pending, it gives no reason for a move. */
    public static final NodeReport UNHEARD = NONE.with(ServiceProxy.Pending);

    public NodeReport {
        withoutIpv6 = sorted(withoutIpv6);
        deprecatedPrefixes = sorted(deprecatedPrefixes);
        gateways = sorted(gateways);
    }

    private static Set<String> sorted(@Nullable Set<String> names) {
        return names == null || names.isEmpty() ? Set.of() : new TreeSet<>(names);
    }

    public NodeReport with(ServiceProxy verdict) {
        return new NodeReport(verdict, withoutIpv6, deprecatedPrefixes, gateways, departure, holdsRoutesBack);
    }

    public NodeReport with(Departure why) {
        return new NodeReport(serviceProxy, withoutIpv6, deprecatedPrefixes, gateways, why, holdsRoutesBack);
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
}
