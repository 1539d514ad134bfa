package io.fairlead.operator.nodes;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.NodeReport.Departure;
import io.fairlead.api.v1beta1.NodeReport.ServiceProxy;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.model.time.Timers;
import org.jspecify.annotations.Nullable;

/** Judges one node over time, so that a restart of something on it is not taken for a failure. */
final class FitnessJudge {

    /** A speaker takes up to this long to notice that the proxy has gone, and to say so. */
    private static final long NOTICE_MS = 5_000;

    /** What the Node's conditions say. */
    record Conditions(
            boolean networkUnavailable,
            boolean shuttingDown,
            @Nullable Long notReadySinceMs) {}

    private @Nullable Long networkAwaySinceMs;
    private @Nullable Long missedSinceMs;
    private long settledMs = Long.MIN_VALUE;
    private @Nullable Long proxyAwaySinceMs;

    /** @param unrenewedSinceMs the speaker's last renewal of its Lease, if it has missed one since */
    Fitness judge(
            NodeReport report, boolean othersAnswer, Conditions node, @Nullable Long unrenewedSinceMs, long nowMs) {
        networkAwaySinceMs = since(networkAwaySinceMs, node.networkUnavailable, nowMs);
        boolean networkFailed =
                networkAwaySinceMs != null && nowMs - networkAwaySinceMs >= Timers.IN_USE.networkRestartMs();
        settledMs = networkFailed ? nowMs + Timers.IN_USE.settlingMs() : settledMs;

        // Only a proxy that this run of the speaker has seen at work wavers. One that fails without that left no rules.
        ServiceProxy proxy = report.serviceProxy();
        boolean restarting = proxy == ServiceProxy.Wavering || (proxy.hasFailed() && proxyAwaySinceMs != null);
        proxyAwaySinceMs = since(proxyAwaySinceMs, restarting, nowMs - NOTICE_MS);

        boolean replaced = report.departure() == Departure.Replaced;
        // Of nodes that lost the API server together, the first back would otherwise get the others' addresses.
        settledMs = unrenewedSinceMs != null && !replaced ? nowMs + Timers.IN_USE.settlingMs() : settledMs;
        // An outage of a few seconds costs only some nodes a renewal. Each gets time to try again before its rules
        // count as stale.
        missedSinceMs = since(missedSinceMs, unrenewedSinceMs != null, nowMs);
        boolean mayRetry = missedSinceMs != null && nowMs - missedSinceMs < Timers.IN_USE.settlingMs();
        Long staleFromMs = mayRetry ? Long.valueOf(Long.MAX_VALUE) : unrenewedSinceMs;
        Fitness found = Fitness.of(
                report,
                othersAnswer,
                node.shuttingDown,
                networkFailed,
                unrenewedSinceMs == null || replaced ? node.notReadySinceMs : staleFromMs);
        boolean rulesKept = found.flaw() != null
                && found.flaw().isOfProxy()
                && proxyAwaySinceMs != null
                && nowMs - proxyAwaySinceMs < NOTICE_MS + Timers.IN_USE.proxyReplacementMs();
        return new Fitness(
                found.flaw(),
                found.wavering() || replaced || node.networkUnavailable || nowMs < settledMs,
                found.outOfTouchSinceMs(),
                found.withoutIpv6(),
                rulesKept ? proxyAwaySinceMs : null);
    }

    private static @Nullable Long since(@Nullable Long before, boolean holds, long nowMs) {
        return !holds ? null : before == null ? Long.valueOf(nowMs) : before;
    }
}
