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
        if (changes.freed || !changes.claims.isEmpty()) {
            jobs.accept(Round.REPORT_POOLS);
        }
    }

    /** The Service controller serves it of its own accord. */
    public void serviceChanged(String service) {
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
        ledger.claimsOf(service).stream()
                .filter(claim -> anyNodeHasFrozenRules
                        || claim.spec().bgp() != null
                        || claim.spec().services().stream().anyMatch(member -> member.localTo() != null))
                .forEach(this::revisit);
    }

    /** Spells a round out as jobs for single objects. */
    public void expand(Round round) {
        if (round == Round.REVISIT_ALL) {
            jobs.accept(Round.DIRECT_SPEAKERS);
            ledger.claims().forEach(this::revisit);
            jobs.accept(Round.REPORT_POOLS);
        }
        waiting.removeIf(service -> ledger.service(service).isEmpty());
        List.copyOf(waiting).forEach(service -> jobs.accept(new Job.Serve(service)));
    }

    private void revisit(Claim claim) {
        jobs.accept(new Job.Tend(claim.address()));
        claim.spec().services().forEach(member -> jobs.accept(new Job.Serve(member.key())));
    }
}
