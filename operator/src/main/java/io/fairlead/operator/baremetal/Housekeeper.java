package io.fairlead.operator.baremetal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.Allocator;
import io.fairlead.operator.allocation.Claim;
import io.fairlead.operator.allocation.Conflicts;
import io.fairlead.operator.allocation.Ledger;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work that no change to a Service sets off: placement, orphaned claims, pools' status, and waking Services. */
final class Housekeeper implements Ledger.Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

    enum Chore {
        REVISIT_ALL,
        WAKE_WAITING,
        REPORT_POOLS,
        DELETE_LEFTOVER_SPEAKERS
    }

    final Ledger ledger = new Ledger(this);
    final Allocator allocator;

    private final ProviderContext context;
    private final Inventory inventory;
    private final Conflicts conflicts = new Conflicts();
    /** Services that lack an address. */
    private final Set<String> waiting = ConcurrentHashMap.newKeySet();
    /** Claims that their node has yet to report on. */
    private final Map<Ip, String> owedBy = new ConcurrentHashMap<>();

    private final WorkQueue<Ip> claims = new WorkQueue<>("update a claim", Duration.ZERO, this::tend);
    private final WorkQueue<Chore> chores =
            new WorkQueue<>("update pools and speakers", Duration.ofMillis(10), this::run);
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("clock").factory());
    private final AtomicBoolean countsChanged = new AtomicBoolean();

    Housekeeper(ProviderContext context, Inventory inventory) {
        this.context = context;
        this.inventory = inventory;
        this.allocator =
                new Allocator(ledger, new ApiClaimStore(context.client(), context.servesClassless()), conflicts);
    }

    void start() {
        claims.start();
        chores.start();
        every(Duration.ofMillis(500), () -> {
            inventory.nodes.liveness.tick(Set.copyOf(owedBy.values()), NodeRegistry.nowMs());
            refreshNodes();
            if (countsChanged.getAndSet(false)) {
                schedule(Chore.REPORT_POOLS);
            }
        });
        every(Duration.ofMinutes(1), () -> {
            schedule(Chore.REPORT_POOLS);
            schedule(Chore.DELETE_LEFTOVER_SPEAKERS);
        });
        every(Duration.ofHours(1), () -> {
            conflicts.forget();
            schedule(Chore.WAKE_WAITING);
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks only work in memory, and end with the executor.
    private void every(Duration period, Runnable task) {
        clock.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), MILLISECONDS);
    }

    void schedule(Chore chore) {
        chores.add(chore);
    }

    /** Set before a Service is decided on, so that an address freed during the decision still wakes it. */
    void setWaiting(String service, boolean isWaiting) {
        if (isWaiting) {
            waiting.add(service);
        } else {
            waiting.remove(service);
        }
    }

    void tendClaimsOf(String service) {
        ledger.claimsOf(service).forEach(claim -> claims.add(claim.address()));
    }

    /** A balanced Service's shadow, or the balancers behind it, have changed. */
    void shadowChanged(String origin) {
        inventory.balancing.review(origin);
        tendClaimsOf(origin);
        context.resync().accept(origin);
    }

    void endpointsChanged(String service) {
        inventory.balancing.shadows.originOf(service).ifPresent(this::shadowChanged);
        ledger.claimsOf(service).stream()
                .filter(claim -> claim.spec().services().stream().anyMatch(member -> member.localTo() != null))
                .forEach(claim -> {
                    claims.add(claim.address());
                    resyncMembers(claim);
                });
    }

    void refreshNodes() {
        if (inventory.nodes.refresh(ledger)) {
            schedule(Chore.REVISIT_ALL);
        }
    }

    @Override
    public void claimChanged(Claim claim) {
        String actor = claim.spec().placement().reporter();
        if (actor != null
                && claim.awaitsReport()
                && ledger.claim(claim.address()).isPresent()) {
            owedBy.put(claim.address(), actor);
        } else {
            String debtor = owedBy.remove(claim.address());
            if (debtor != null && claim.status() != null && !claim.awaitsReport() && debtor.equals(actor)) {
                inventory.nodes.liveness.reported(debtor);
            }
        }
        claims.add(claim.address());
        countsChanged.set(true);
        resyncMembers(claim);
    }

    @Override
    public void addressFreed() {
        schedule(Chore.WAKE_WAITING);
        countsChanged.set(true);
    }

    private void resyncMembers(Claim claim) {
        claim.spec().services().forEach(member -> context.resync().accept(member.key()));
    }

    private void tend(Ip address) {
        Claim before = ledger.claim(address).orElse(null);
        if (before == null) {
            return;
        }
        String holder = before.spec().placement().holder();
        if (holder != null
                && !holder.equals(
                        before.spec().placement().announcers(before.status()).holder())) {
            inventory.nodes.liveness.doubt(holder);
            refreshNodes();
        }
        allocator.tend(address, inventory.pools.pools(), inventory.topology());
        ledger.claim(address)
                .map(after -> after.spec().placement())
                .filter(placement -> !Objects.equals(placement.holder(), holder))
                .ifPresent(placement -> LOG.info(
                        "{}: holder is now {}, was {}",
                        address,
                        requireNonNullElse(placement.holder(), "none"),
                        requireNonNullElse(holder, "none")));
    }

    private void run(Chore chore) {
        switch (chore) {
            case REVISIT_ALL -> {
                for (Claim claim : ledger.claims()) {
                    claims.add(claim.address());
                    resyncMembers(claim);
                }
                waiting.forEach(context.resync());
                schedule(Chore.REPORT_POOLS);
            }
            case WAKE_WAITING -> waiting.forEach(context.resync());
            case REPORT_POOLS -> inventory.pools.report(ledger);
            case DELETE_LEFTOVER_SPEAKERS -> {
                waiting.removeIf(service -> ledger.service(service).isEmpty());
                inventory
                        .nodes
                        .leftovers()
                        .forEach(node -> context.client()
                                .resources(Speaker.class)
                                .withName(node)
                                .delete());
            }
        }
    }

    @Override
    public void close() {
        clock.shutdownNow();
        claims.close();
        chores.close();
    }
}
