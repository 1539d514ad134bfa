package io.fairlead.operator.jobs;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.LedgerChanges;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.nodes.Liveness;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Turns each change into the jobs that it calls for. Nothing is reconciled unless it is woken here. */
public final class Wakeups {
    private final Ledger ledger;
    private final Liveness liveness;
    private final Runnable livenessChanged;
    private final Consumer<Job> jobs;

    /** The Services that lack an address. */
    private final Set<String> waiting = Collections.synchronizedSet(new HashSet<>());

    /** The jobs whose outcome can change with the state of any node. The others depend only on those that their claims name. */
    private final Set<Job> followers = Collections.synchronizedSet(new HashSet<>());

    private final Set<String> changedNodes = Collections.synchronizedSet(new HashSet<>());

    public Wakeups(Ledger ledger, Liveness liveness, Runnable livenessChanged, Consumer<Job> jobs) {
        this.ledger = ledger;
        this.liveness = liveness;
        this.livenessChanged = livenessChanged;
        this.jobs = jobs;
    }

    /** Set before a Service is decided on, so that an address freed during the decision still wakes it. */
    public void setWaiting(String service, boolean isWaiting) {
        if (isWaiting) {
            waiting.add(service);
        } else {
            waiting.remove(service);
        }
    }

    /** Set before the job reads the nodes, so that a change during its decision still wakes it. */
    public void setFollowsAllNodes(Job job, boolean follows) {
        if (follows) {
            followers.add(job);
        } else {
            followers.remove(job);
        }
    }

    /** These nodes have changed in their state, and not in their set-up. */
    public void nodesChanged(Set<String> nodes) {
        changedNodes.addAll(nodes);
        jobs.accept(Round.FOLLOW_NODES);
    }

    /** Whoever has changed the ledger calls this afterwards, without its lock. */
    public void ledgerChanged() {
        LedgerChanges changes = ledger.takeChanges();
        changes.reported.forEach(liveness::reported);
        if (!changes.displaced.isEmpty()) {
            changes.displaced.forEach(liveness::doubt);
            livenessChanged.run();
        }
        changes.claims.forEach(this::revisit);
        if (changes.strangers) {
            ledger.claims().stream()
                    .filter(claim -> claim.spec().bgp() != null)
                    .forEach(claim -> jobs.accept(new Job.Tend(claim.address())));
        }
        if (changes.freed) {
            jobs.accept(Round.SERVE_WAITING);
        }
        if (changes.onNodes) {
            jobs.accept(Round.SERVE_ON_NODES);
        }
        if (changes.freed || changes.ports || !changes.claims.isEmpty()) {
            jobs.accept(Round.REPORT_POOLS);
        }
    }

    /** The Service controller serves it of its own accord. */
    public void serviceChanged(String service) {
        if (ledger.service(service).isEmpty()) {
            followers.remove(new Job.Serve(service));
        }
        ledgerChanged();
        ledger.claimsOf(service).forEach(claim -> jobs.accept(new Job.Tend(claim.address())));
        jobs.accept(new Job.ReviewShadow(service));
    }

    /** The Service's shadow, or the balancers behind it, have changed. */
    public void shadowChanged(String origin) {
        serviceChanged(origin);
        jobs.accept(new Job.Serve(origin));
    }

    public void leaseChanged(DhcpLeaseFacts lease) {
        jobs.accept(new Job.TendLease(lease.key()));
        jobs.accept(new Job.Serve(lease.owner().service()));
        Optional.ofNullable(lease.granted()).flatMap(ledger::claim).ifPresent(this::revisit);
        jobs.accept(Round.REPORT_POOLS);
    }

    public void endpointsChanged(String service, boolean anyNodeHasFrozenRules) {
        if (ledger.ports().isOnNodes(service)) {
            jobs.accept(new Job.Serve(service));
        }
        ledger.claimsOf(service).stream()
                .filter(claim -> anyNodeHasFrozenRules
                        || claim.spec().bgp() != null
                        || claim.spec().services().stream().anyMatch(member -> member.localTo() != null))
                .forEach(this::revisit);
    }

    /** Spells a round out as jobs for single objects. */
    public void expand(Round round) {
        if (round == Round.REVISIT_ALL || round == Round.FOLLOW_NODES) {
            jobs.accept(Round.DIRECT_SPEAKERS);
            if (round == Round.REVISIT_ALL) {
                ledger.claims().forEach(this::revisit);
            } else {
                followNodes();
            }
        }
        if (round != Round.SERVE_WAITING) {
            ledger.ports().services().forEach(service -> jobs.accept(new Job.Serve(service)));
            jobs.accept(Round.REPORT_POOLS);
        }
        waiting.removeIf(service -> ledger.service(service).isEmpty());
        List.copyOf(waiting).forEach(service -> jobs.accept(new Job.Serve(service)));
    }

    private void followNodes() {
        Set<String> changed = drain(changedNodes);
        drain(followers).forEach(jobs);
        for (Claim claim : ledger.claims()) {
            // While an address waits for its check, any node may be the one to run it.
            if (claim.isUnchecked() || changed.contains(claim.holder())) {
                revisit(claim);
            } else if (!Collections.disjoint(changed, claim.spec().placement().candidates())) {
                jobs.accept(new Job.Tend(claim.address()));
            }
        }
    }

    private static <T> Set<T> drain(Set<T> shared) {
        synchronized (shared) {
            Set<T> taken = new HashSet<>(shared);
            shared.clear();
            return taken;
        }
    }

    private void revisit(Claim claim) {
        jobs.accept(new Job.Tend(claim.address()));
        claim.spec().services().forEach(member -> jobs.accept(new Job.Serve(member.key())));
    }
}
