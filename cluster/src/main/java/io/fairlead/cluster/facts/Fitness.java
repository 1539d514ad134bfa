package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.NodeReport;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether a node forwards what it is sent.
 *
 * @param wavering whether something on it may be restarting, so that it keeps its addresses and is no place to move to
 * @param outOfTouchSinceMs since when it has not heard the API server, and so has had stale rules for whatever changed.
 *     It lies beyond all time while the node may yet try again, so that nothing counts as stale.
 * @param withoutIpv6 the links on which IPv6 is turned off
 * @param rulesKeptSinceMs since when its service proxy has been away, while that may still be a restart. The proxy's rules
 *     outlive it, and serve every Service that has not changed since.
 */
public record Fitness(
        @Nullable Flaw flaw,
        boolean wavering,
        @Nullable Long outOfTouchSinceMs,
        Set<String> withoutIpv6,
        @Nullable Long rulesKeptSinceMs) {

    public static final Fitness FIT = new Fitness(null, false, null, Set.of());

    public Fitness(@Nullable Flaw flaw, boolean wavering, @Nullable Long outOfTouchSinceMs, Set<String> withoutIpv6) {
        this(flaw, wavering, outOfTouchSinceMs, withoutIpv6, null);
    }

    public enum Flaw {
        SHUTTING_DOWN("is shutting down", "Start it again, or add another node."),
        NETWORK_UNAVAILABLE("has the condition NetworkUnavailable", "Check its network plugin."),
        PROXY_UNHEALTHY(
                "has a service proxy that calls itself unhealthy",
                "Check the log of kube-proxy, or of its replacement, on that node."),
        PROXY_SILENT(
                "has a service proxy that does not answer on its health port",
                "Start kube-proxy there. If you have replaced it with a proxy that has no such port, delete the speakers' pods."),
        STALE_RULES(
                "lost touch with the API server before the Service's endpoints last changed",
                "Check its kubelet, its speaker and its way to the API server.");

        public final String cure;
        private final String cause;

        Flaw(String cause, String cure) {
            this.cause = cause;
            this.cure = cure;
        }

        public boolean isOfProxy() {
            return this == PROXY_UNHEALTHY || this == PROXY_SILENT;
        }

        public String withCure(String node) {
            return of(node) + ". " + cure;
        }

        public String of(String node) {
            return "Node " + node + " " + cause;
        }
    }

    /** {@code othersAnswer} is whether any node's service proxy has a health port. */
    public static Fitness of(
            NodeReport report,
            boolean othersAnswer,
            boolean shuttingDown,
            boolean networkUnavailable,
            @Nullable Long outOfTouchSinceMs) {
        NodeReport.ServiceProxy proxy = report.serviceProxy();
        Flaw ofProxy = switch (proxy) {
            case Unhealthy -> Flaw.PROXY_UNHEALTHY;
            case Silent -> Flaw.PROXY_SILENT;
            case Absent -> othersAnswer ? Flaw.PROXY_SILENT : null;
            case Healthy, Wavering, Pending, Unchecked -> null;
        };
        return new Fitness(
                shuttingDown || report.departure() == NodeReport.Departure.NodeShutdown
                        ? Flaw.SHUTTING_DOWN
                        : networkUnavailable ? Flaw.NETWORK_UNAVAILABLE : ofProxy,
                proxy == NodeReport.ServiceProxy.Wavering || (proxy == NodeReport.ServiceProxy.Pending && othersAnswer),
                outOfTouchSinceMs,
                report.withoutIpv6());
    }

    /** What keeps the node from serving a Service whose endpoints last changed at this time. */
    public Optional<Flaw> flawFor(long endpointsChangedMs) {
        boolean stale = outOfTouchSinceMs != null && endpointsChangedMs >= outOfTouchSinceMs;
        if (!forwards(endpointsChangedMs)) {
            return Optional.ofNullable(flaw);
        }
        return stale ? Optional.of(Flaw.STALE_RULES) : Optional.empty();
    }

    /** Whether the node forwards for a Service whose endpoints last changed at this time, as far as it has heard of them. */
    public boolean forwards(long endpointsChangedMs) {
        return flaw == null || (rulesKeptSinceMs != null && endpointsChangedMs < rulesKeptSinceMs);
    }

    /** The same node, taken to forward in spite of any flaw. */
    public Fitness withRulesKept() {
        return new Fitness(flaw, wavering, outOfTouchSinceMs, withoutIpv6, Long.MAX_VALUE);
    }

    public boolean forwardsNothing() {
        return !forwards(Long.MIN_VALUE);
    }

    /** Whether a change of a Service's endpoints can make the node unfit for that Service. */
    public boolean hasFrozenRules() {
        return outOfTouchSinceMs != null || rulesKeptSinceMs != null;
    }

    /** Whether it is known to work, with nothing on it restarting. */
    public boolean isHaven() {
        return suitsANewAddress() && !wavering;
    }

    public boolean suitsANewAddress() {
        return flaw == null && outOfTouchSinceMs == null;
    }
}
