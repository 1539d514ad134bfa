package io.fairlead.proxy.schedule;

import io.fairlead.model.annotations.BalanceOptions.Algorithm;
import io.fairlead.model.balancing.Policy;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses among the targets of one port and family. */
final class Rotation {
    private static final Verdict QUEUED = new Verdict.Queued();

    private record Visit(Target target, long atNanos) {}

    private final LinkedHashMap<InetAddress, Visit> visits = new LinkedHashMap<>();
    private List<Target> targets = List.of();
    private int next;

    void use(List<Target> current) {
        targets = current;
    }

    Verdict choose(Ticket<?> ticket, Policy policy, long nowNanos) {
        if (ticket.only != null && ticket.tried.isEmpty()) {
            return hasRoom(ticket.only, policy) ? new Verdict.Granted(ticket.only, true) : QUEUED;
        }
        if (targets.isEmpty()) {
            return new Verdict.Rejected(Rejection.NO_PODS);
        }
        if (ticket.tried.size() >= Limits.PODS_TRIED) {
            return new Verdict.Rejected(Rejection.PODS_UNREACHABLE);
        }
        Target usual = policy.affinity().isZero() ? null : usualTarget(ticket, policy, nowNanos);
        Verdict verdict;
        if (usual != null) {
            // It is waited for like the last, since another pod would not have the session.
            verdict = hasRoom(usual, policy) ? new Verdict.Granted(usual, true) : QUEUED;
        } else {
            verdict = among(true, ticket, policy);
            if (verdict instanceof Verdict.Rejected) {
                // A pod that failed a moment ago is a better bet than a certain rejection.
                verdict = among(false, ticket, policy);
            }
        }
        if (!policy.affinity().isZero() && verdict instanceof Verdict.Granted granted) {
            visits.putLast(ticket.client, new Visit(granted.target(), nowNanos));
            if (visits.size() > Limits.AFFINITY_CLIENTS) {
                visits.pollFirstEntry();
            }
        }
        return verdict;
    }

    private @Nullable Target usualTarget(Ticket<?> ticket, Policy policy, long nowNanos) {
        Visit last = visits.get(ticket.client);
        if (last == null || nowNanos - last.atNanos() > policy.affinity().toNanos()) {
            return null;
        }
        Target target = last.target();
        return target.inUse && target.reachable && !ticket.tried.contains(target.pod) ? target : null;
    }

    /** Starts after the last choice, so that equally busy pods take turns. */
    private Verdict among(boolean reachable, Ticket<?> ticket, Policy policy) {
        int best = -1;
        boolean anyBusy = false;
        for (int step = 0; step < targets.size(); step++) {
            int index = (next + step) % targets.size();
            Target target = targets.get(index);
            if (target.reachable != reachable || ticket.tried.contains(target.pod)) {
                continue;
            }
            if (!hasRoom(target, policy)) {
                anyBusy = true;
            } else if (best < 0 || target.pod.active < targets.get(best).pod.active) {
                best = index;
                if (policy.options().algorithm() == Algorithm.ROUND_ROBIN || target.pod.active == 0) {
                    break;
                }
            }
        }
        if (best < 0) {
            return anyBusy ? QUEUED : new Verdict.Rejected(Rejection.PODS_UNREACHABLE);
        }
        next = best + 1;
        return grant(targets.get(best), ticket);
    }

    private Verdict grant(Target target, Ticket<?> ticket) {
        return new Verdict.Granted(target, ticket.tried.size() + 1 >= Math.min(targets.size(), Limits.PODS_TRIED));
    }

    private static boolean hasRoom(Target target, Policy policy) {
        return !policy.options().limited()
                || target.pod.active < policy.options().maxConcurrency();
    }
}
