package io.fairlead.speaker.health;

import io.fairlead.api.v1beta1.NodeReport.ServiceProxy;
import io.fairlead.model.time.Timers;

/** Judges the node's service proxy by its health port. kube-proxy's rules outlive its process, so a restart is waited out. */
final class ProxyJudge {
    /** So that a pause of the speaker's own is not taken for the proxy's. */
    private static final int FAILURES = 3;

    enum Answer {
        HEALTHY,
        UNHEALTHY,
        NONE
    }

    private boolean everAnswered;
    private ServiceProxy verdict = ServiceProxy.Pending;
    private boolean justBooted;
    private boolean seenAtWork;
    private int failures;
    private long firstFailureMs;
    private long settledMs = Long.MIN_VALUE;

    ProxyJudge(boolean answeredBefore) {
        everAnswered = answeredBefore;
    }

    /** For a node that has just booted. Before Kubernetes 1.33, kube-proxy calls itself healthy with no rule written. */
    void distrustTheFirstAnswers() {
        justBooted = true;
    }

    /** Whether it is known to have a proxy, which has not been seen at work since this speaker started. */
    boolean isStarting() {
        return everAnswered && (verdict == ServiceProxy.Pending || justBooted);
    }

    Forwarding forwarding(long nowMs) {
        if (verdict == ServiceProxy.Pending || isStarting()) {
            return Forwarding.NOT_YET;
        }
        boolean restarting = seenAtWork && nowMs - firstFailureMs < Timers.IN_USE.proxyReplacementMs();
        return verdict.hasFailed() && !restarting ? Forwarding.STOPPED : Forwarding.WORKS;
    }

    boolean everAnswered() {
        return everAnswered;
    }

    ServiceProxy judge(Answer answer, long nowMs) {
        everAnswered |= answer != Answer.NONE;
        if (answer == Answer.HEALTHY) {
            failures = 0;
            seenAtWork = true;
            settledMs = justBooted && settledMs == Long.MIN_VALUE ? nowMs + Timers.IN_USE.settlingMs() : settledMs;
            verdict = nowMs >= settledMs ? ServiceProxy.Healthy : ServiceProxy.Wavering;
            justBooted &= verdict != ServiceProxy.Healthy;
            return verdict;
        }
        if (failures++ == 0) {
            firstFailureMs = nowMs;
        }
        settledMs = nowMs + Timers.IN_USE.settlingMs();
        if (failures >= FAILURES && nowMs - firstFailureMs >= Timers.IN_USE.proxySilenceMs()) {
            verdict = answer == Answer.UNHEALTHY
                    ? ServiceProxy.Unhealthy
                    : everAnswered ? ServiceProxy.Silent : ServiceProxy.Absent;
        } else if (verdict == ServiceProxy.Healthy) {
            verdict = ServiceProxy.Wavering;
        }
        return verdict;
    }
}
