package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.Allocator;
import io.fairlead.operator.allocation.Conflicts;
import io.fairlead.operator.bgp.RoutingReconciler;
import io.fairlead.operator.claims.Notice;
import io.fairlead.operator.claims.Reservations;
import io.fairlead.operator.dhcp.DhcpLeaseReconciler;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.placement.AdvertisementReconciler;
import io.fairlead.operator.placement.PlacementReconciler;
import io.fairlead.operator.pools.PoolReconciler;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.shadow.BalancerSwitch;
import io.fairlead.operator.shadow.ShadowReconciler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Hands each job that the cluster's cache calls for to its reconciler, through a queue. */
final class Reconcilers implements AutoCloseable {
    private static final Duration TURN = Duration.ofMillis(50);

    final ClusterCache cluster;

    private final ProviderContext context;
    private final Conflicts conflicts = new Conflicts();
    private final Allocator allocator;
    private final AddressReconciler addresses;
    private final PlacementReconciler placement;
    private final ShadowReconciler shadows;
    private final BalancerSwitch balancers;
    private final WorkQueue<Ip> claimQueue = new WorkQueue<>("update a claim", Duration.ZERO, this::tend);
    private final WorkQueue<String> speakerQueue =
            new WorkQueue<>("delete a Speaker", Duration.ZERO, this::deleteSpeaker);
    private final WorkQueue<Claim> reservationQueue;
    private final WorkQueue<String> shadowQueue;
    private final WorkQueue<Round> roundQueue;
    private final WorkQueue<String> poolQueue;
    private final RoutingReconciler routing;
    private final WorkQueue<String> leaseQueue;
    private final WorkQueue<String> surveyQueue;
    private final List<WorkQueue<?>> queues;

    /** The counts change with every grant, so they are written on the clock. */
    private final AtomicBoolean poolsStale = new AtomicBoolean();

    private final List<RetriedTask> chores = new CopyOnWriteArrayList<>();

    Reconcilers(ProviderContext context) {
        this.context = context;
        cluster = new ClusterCache(context, this::submit, this::start);
        allocator = new Allocator(cluster.claims, conflicts);
        addresses = new AddressReconciler(cluster, allocator, context.servesClassless(), this::tell);
        placement = new PlacementReconciler(
                cluster.claims, this::tell, new ClusterMetrics(context.metrics(), cluster)::moved);
        shadows = new ShadowReconciler(context, cluster);
        balancers = new BalancerSwitch(context, cluster.shadows::needBalancers);
        PoolReconciler pools = new PoolReconciler(context, cluster.pools, cluster.ledger);
        shadowQueue = new WorkQueue<>("delete a shadow Service", Duration.ZERO, shadows::deleteIfOrphaned);
        roundQueue = new WorkQueue<>("wake Services", Duration.ofMillis(10), cluster.wakeups::expand);
        poolQueue = new WorkQueue<>("update a pool", Duration.ZERO, pools::reconcile);
        reservationQueue = new WorkQueue<>("end a reservation", Duration.ZERO, reservation -> {
            cluster.claims.cancel(reservation);
            cluster.wakeups.ledgerChanged();
        });
        routing = new RoutingReconciler(context, cluster);
        DhcpLeaseReconciler leases = new DhcpLeaseReconciler(context.client(), cluster);
        leaseQueue = new WorkQueue<>("update a DHCP lease", Duration.ZERO, leases::reconcile);
        surveyQueue = new WorkQueue<>("delete a DHCP survey", Duration.ZERO, leases::deleteSurvey);
        queues = List.of(
                claimQueue,
                reservationQueue,
                speakerQueue,
                shadowQueue,
                roundQueue,
                poolQueue,
                leaseQueue,
                surveyQueue,
                routing.rounds,
                routing.writes);
    }

    private void submit(Job job) {
        switch (job) {
            case Job.Serve(String service) -> context.resync().accept(service);
            case Job.Tend(Ip address) -> claimQueue.add(address);
            case Job.TendLease(String lease) when cluster.leases.hasOffer(lease) -> leaseQueue.addFirst(lease);
            case Job.TendLease(String lease) -> leaseQueue.add(lease);
            case Job.ReviewShadow(String origin) -> {
                cluster.shadows.of(origin).ifPresent(_ -> shadowQueue.add(origin));
                balancers.review();
            }
            case Round.REPORT_POOLS -> poolsStale.set(true);
            case Round.DIRECT_SPEAKERS -> routing.rounds.add(Round.DIRECT_SPEAKERS);
            case Round.REVISIT_ALL -> {
                cluster.leases.keys().forEach(leaseQueue::add);
                roundQueue.add(Round.REVISIT_ALL);
            }
            case Round round -> roundQueue.add(round);
        }
    }

    /** Only once every Service has been read, or the claims and shadows of the rest would look orphaned. */
    private void start() {
        queues.forEach(WorkQueue::start);
        balancers.start();
        every(Duration.ofMillis(500), "judge the nodes", () -> {
            cluster.refreshNodes();
            if (poolsStale.getAndSet(false)) {
                cluster.pools.pools().all().forEach(pool -> poolQueue.add(pool.name()));
            }
        });
        AdvertisementReconciler advertisements = new AdvertisementReconciler(context.events());
        every(
                Duration.ofSeconds(3),
                "check the advertisements",
                () -> advertisements.reconcile(cluster.advertisements(), cluster.view()));
        Reservations reservations = new Reservations();
        every(
                Duration.ofSeconds(5),
                "look for old reservations",
                () -> reservations
                        .expired(cluster.ledger.reservations(), System.nanoTime() / 1_000_000)
                        .forEach(reservationQueue::add));
        every(Duration.ofMinutes(1), "look for leftovers", () -> {
            submit(Round.REPORT_POOLS);
            submit(Round.DIRECT_SPEAKERS);
            cluster.leftoverSpeakers().forEach(speakerQueue::add);
            cluster.leases.leftoverSurveys().forEach(surveyQueue::add);
        });
        every(Duration.ofHours(1), "forget conflicts", () -> {
            conflicts.forget();
            submit(Round.SERVE_WAITING);
        });
    }

    private void every(Duration period, String job, Runnable work) {
        chores.add(RetriedTask.every(period, job, work));
    }

    Outcome serve(Service service) {
        try {
            return addresses
                    .reconcile(service)
                    .map(result -> shadows.reconcile(service, result.claims(), result.outcome()))
                    .orElseGet(() -> Outcome.implementedElsewhere().retryingAfter(TURN));
        } finally {
            cluster.wakeups.ledgerChanged();
        }
    }

    void release(Service service) {
        try {
            allocator.releaseAll(Services.key(service));
        } finally {
            cluster.wakeups.ledgerChanged();
        }
    }

    private void tell(Notice notice) {
        ClaimMember about = notice.about();
        context.events()
                .record(
                        Services.reference(about.namespace(), about.name(), about.uid()),
                        notice.warning(),
                        notice.reason(),
                        notice.message());
    }

    private void tend(Ip address) {
        try {
            allocator.releaseDeparted(address);
            placement.reconcile(address, cluster.view());
            cluster.leases.keysAt(address).forEach(leaseQueue::add);
        } finally {
            cluster.wakeups.ledgerChanged();
        }
    }

    private void deleteSpeaker(String node) {
        if (cluster.leftoverSpeakers().contains(node)) {
            context.client().resources(Speaker.class).withName(node).delete();
        }
    }

    @Override
    public void close() {
        cluster.close();
        chores.forEach(RetriedTask::close);
        queues.forEach(WorkQueue::close);
        balancers.close();
    }
}
