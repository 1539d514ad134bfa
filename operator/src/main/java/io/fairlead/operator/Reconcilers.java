package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.operator.allocation.Allocator;
import io.fairlead.operator.allocation.Conflicts;
import io.fairlead.operator.bgp.BgpCache;
import io.fairlead.operator.bgp.BgpReconciler;
import io.fairlead.operator.claims.ApiClaimStore;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import io.fairlead.operator.claims.Reservations;
import io.fairlead.operator.claims.ServiceReader;
import io.fairlead.operator.dhcp.DhcpLeaseCache;
import io.fairlead.operator.dhcp.DhcpLeaseReconciler;
import io.fairlead.operator.dhcp.DhcpSurveyReconciler;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.ListeningClock;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.nodes.NodeChanges;
import io.fairlead.operator.placement.AdvertisementReconciler;
import io.fairlead.operator.placement.PlacementReconciler;
import io.fairlead.operator.placement.ViewCache;
import io.fairlead.operator.pools.PoolCache;
import io.fairlead.operator.pools.PoolReconciler;
import io.fairlead.operator.provider.ClusterObserver;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.shadow.BalancerCache;
import io.fairlead.operator.shadow.BalancerSwitch;
import io.fairlead.operator.shadow.ShadowCache;
import io.fairlead.operator.shadow.ShadowReconciler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** Connects each feature's cache to its reconciler, and hands each job that a change calls for to its queue. */
final class Reconcilers implements ClusterObserver, AutoCloseable {
    private static final Duration TURN = Duration.ofMillis(50);

    private final ProviderContext context;
    private final Watches watches;
    private final Ledger ledger = new Ledger();
    private final PoolCache pools = new PoolCache();
    private final BgpCache bgp = new BgpCache();
    private final EndpointCache endpoints = new EndpointCache();
    private final ListeningClock clock = new ListeningClock(Reconcilers::realMs);
    private final NodeCache nodes = new NodeCache(ledger, clock::nowMs);
    private final ViewCache views = new ViewCache(pools, nodes, endpoints, bgp);
    private final Wakeups wakeups = new Wakeups(ledger, nodes.liveness, this::judgeNodes, this::submit);
    private final DhcpLeaseCache leases = new DhcpLeaseCache(pools, wakeups, this::submit);
    private final ShadowCache shadows;
    private final ServiceReader reader;
    private final ClusterMetrics metrics;
    private final HostWatch hosts;
    private final NodeEvents nodeEvents;

    private final Conflicts conflicts = new Conflicts();
    private final ClaimWriter claims;
    private final Allocator allocator;
    private final AddressReconciler addresses;
    private final PlacementReconciler placement;
    private final ShadowReconciler balancing;
    private final BalancerSwitch balancerPods;
    private final BgpReconciler routing;

    private final List<WorkQueue<?>> queues = new ArrayList<>();
    private final WorkQueue<Ip> claimQueue = queue("update a claim", this::tend);
    private final WorkQueue<Claim> reservationQueue = queue("end a reservation", this::cancel);
    private final WorkQueue<String> speakerQueue = queue("delete a Speaker", this::deleteSpeaker);
    private final WorkQueue<String> shadowQueue = queue("delete a shadow Service", this::deleteOrphanedShadow);
    private final WorkQueue<Round> roundQueue =
            new WorkQueue<>("wake Services", Duration.ofMillis(10), wakeups::expand);
    private final WorkQueue<String> poolQueue;
    private final WorkQueue<String> leaseQueue;
    private final DhcpSurveyReconciler surveys;
    private final List<RetriedTask> chores = new CopyOnWriteArrayList<>();

    /** The counts change with every grant, so they are written on the clock. */
    private final AtomicBoolean poolsStale = new AtomicBoolean();

    /** The CRDs that are missing, of those without which no address is announced. */
    private volatile List<String> missingCrds = List.of();

    private volatile boolean caughtUp;

    Reconcilers(ProviderContext context) {
        this.context = context;
        watches = new Watches(context.client());
        reader = new ServiceReader(new ServiceClasses(
                List.of(Names.L2_CLASS),
                context.alsoServedClasses(),
                context.servesClassless() ? Names.L2_CLASS : null));
        metrics = new ClusterMetrics(context.metrics(), ledger, endpoints, nodes);
        BalancerCache balancers = new BalancerCache();
        shadows = new ShadowCache(context.namespace(), endpoints, Reconcilers::realMs);

        hosts = new HostWatch(context.client(), ledger, pools::pools, () -> submit(Round.DIRECT_SPEAKERS));
        nodeEvents = new NodeEvents(
                nodes,
                hosts,
                clock,
                endpoints,
                balancers,
                wakeups,
                () -> caughtUp,
                this::nodesChanged,
                this::serveBalanced);

        IntSupplier nodeCount = () -> nodes.snapshot().nodes().size();
        claims = new ClaimWriter(ledger, new ApiClaimStore(context.client(), reader, nodeCount));
        allocator = new Allocator(claims, conflicts);

        placement = new PlacementReconciler(claims, this::tell, metrics::moved);
        balancing = new ShadowReconciler(
                context, shadows, balancers, endpoints, () -> views.view().topology(), Reconcilers::realMs);
        addresses =
                new AddressReconciler(reader, ledger, allocator, balancing, views::view, leases, wakeups, this::tell);
        balancerPods = new BalancerSwitch(context, shadows::needBalancers);
        routing = new BgpReconciler(context, bgp, nodes::snapshot, pools::pools, hosts::isNeeded);
        poolQueue = queue(
                "update a pool",
                new PoolReconciler(
                        context, pools, ledger, () -> nodes.snapshot().nodes())::reconcile);
        DhcpLeaseReconciler dhcp = new DhcpLeaseReconciler(context.client(), leases, ledger, views::view);
        leaseQueue = queue("update a DHCP lease", dhcp::reconcile);
        surveys = new DhcpSurveyReconciler(
                InstantSource.system(),
                name -> context.client()
                        .resources(DHCPLease.class)
                        .withName(name)
                        .delete());
        queues.add(roundQueue);
    }

    private static long realMs() {
        return System.nanoTime() / 1_000_000;
    }

    private <K> WorkQueue<K> queue(String job, Consumer<K> handler) {
        WorkQueue<K> queue = new WorkQueue<>(job, Duration.ZERO, handler);
        queues.add(queue);
        return queue;
    }

    /** Returns once every kind but Services and Nodes has been read. */
    void watch() {
        ApiClaimStore.watch(watches, ledger, wakeups::ledgerChanged);
        watches.add(
                IPAddressPool.class,
                pool -> submit(pools.changed(pool) ? Round.REVISIT_ALL : Round.REPORT_POOLS),
                pool -> {
                    pools.deleted(pool);
                    revisitAll();
                });
        views.watch(watches, this::submit);
        nodeEvents.watch(watches, context.client(), context.namespace());
        watches.addOptional(DHCPLease.class, each -> surveys.changed(each, leases::changed), gone -> {
            surveys.deleted(gone);
            leases.deleted(gone);
        });
        bgp.watch(watches, this::submit);
        watches.synced().join();
        endpoints.forgetTimes();
        pools.storedStrangers().forEach(ledger::recallStranger);
        hosts.awaitPods(clock.nowMs());
    }

    @Override
    public void serviceChanged(Service service) {
        String key = Services.key(service);
        shadows.changed(service).ifPresentOrElse(wakeups::shadowChanged, () -> {
            boolean served = reader.isServed(service);
            metrics.serviceChanged(key, served ? service : null);
            ledger.observeUses(key, reader.uses(service));
            ledger.observePorts(
                    key,
                    service.getMetadata().getUid(),
                    Services.nodeGrant(service).orElse(null),
                    Services.nodePorts(service));
            hosts.cache.serviceChanged(service);
            ledger.observeService(key, Services.isLoadBalancer(service) ? reader.facts(service) : null);
            if (!served) {
                ledger.setPortsAside(key, service.getMetadata().getUid(), null);
                leases.departed(key, service.getMetadata().getUid());
            }
            wakeups.serviceChanged(key);
        });
    }

    @Override
    public void serviceDeleted(Service service) {
        String key = Services.key(service);
        metrics.serviceChanged(key, null);
        ledger.observeService(key, null);
        ledger.observeUses(key, List.of());
        ledger.forgetPorts(key);
        leases.departed(key, service.getMetadata().getUid());
        shadows.deleted(service).ifPresent(wakeups::shadowChanged);
        wakeups.serviceChanged(key);
    }

    @Override
    public void nodeChanged(Node node) {
        nodes.nodeChanged(node);
        hosts.cache.nodeChanged(node);
        nodeEvents.judge();
    }

    @Override
    public void nodeDeleted(Node node) {
        nodes.nodeDeleted(node);
        hosts.cache.nodeDeleted(node);
        nodeEvents.judge();
    }

    /** Starts the work. Before every Service had been read, the claims and shadows of the rest would look orphaned. */
    @Override
    public void caughtUp() {
        queues.forEach(WorkQueue::start);
        routing.start();
        balancerPods.start();
        every(Duration.ofMillis(500), "judge the nodes", () -> {
            judgeNodes();
            if (poolsStale.getAndSet(false)) {
                pools.pools().all().forEach(pool -> poolQueue.add(pool.name()));
            }
        });
        AdvertisementReconciler advertisements = new AdvertisementReconciler(context.events());
        every(
                Duration.ofSeconds(3),
                "check the advertisements",
                () -> advertisements.reconcile(views.advertisements(), views.view()));
        Reservations reservations = new Reservations();
        every(
                Duration.ofSeconds(5),
                "look for old reservations",
                () -> reservations.expired(ledger.reservations(), realMs()).forEach(reservationQueue::add));
        every(Duration.ofMinutes(1), "look for leftovers", () -> {
            submit(Round.REPORT_POOLS);
            submit(Round.DIRECT_SPEAKERS);
            nodes.leftovers().forEach(speakerQueue::add);
        });
        every(Duration.ofMinutes(1), "delete a DHCP survey", surveys::deleteLeftovers);
        every(Duration.ofHours(1), "forget conflicts", () -> {
            conflicts.forget();
            submit(Round.SERVE_WAITING);
        });
        caughtUp = true;
    }

    private void every(Duration period, String job, Runnable work) {
        chores.add(RetriedTask.every(period, job, work));
    }

    private void submit(Job job) {
        switch (job) {
            case Job.Serve(String service) -> context.resync().accept(service);
            case Job.Tend(Ip address) -> claimQueue.add(address);
            case Job.TendLease(String lease) when leases.hasOffer(lease) -> leaseQueue.addFirst(lease);
            case Job.TendLease(String lease) -> leaseQueue.add(lease);
            case Job.ReviewShadow(String origin) -> {
                shadows.of(origin).ifPresent(_ -> shadowQueue.add(origin));
                balancerPods.review();
            }
            case Round.REPORT_POOLS -> poolsStale.set(true);
            case Round.DIRECT_SPEAKERS -> routing.review();
            case Round round -> {
                if (round == Round.REVISIT_ALL || round == Round.FOLLOW_NODES) {
                    leases.keys().forEach(leaseQueue::add);
                }
                roundQueue.add(round);
            }
        }
    }

    private void revisitAll() {
        views.revisitAll(this::submit);
    }

    private void nodesChanged(NodeChanges changes) {
        if (views.followPrefixes() || changes.ofSetUp()) {
            submit(Round.REVISIT_ALL);
        } else {
            wakeups.nodesChanged(changes.ofState());
        }
    }

    private void serveBalanced() {
        shadows.origins().forEach(origin -> submit(new Job.Serve(origin)));
    }

    private void judgeNodes() {
        List<String> before = missingCrds;
        missingCrds = watches.undefinedKinds().stream()
                .filter(kind -> kind == AddressClaim.class || kind == Speaker.class)
                .map(HasMetadata::getFullResourceName)
                .toList();
        if (!missingCrds.equals(before)) {
            revisitAll();
        }
        nodeEvents.refresh();
    }

    List<Claim> claimsOf(Service service) {
        return ledger.claimsOf(Services.key(service));
    }

    Outcome serve(Service service) {
        try {
            nodeEvents.ensureHosts();
            return addresses.reconcile(service, missingCrds).orElseGet(() -> Outcome.later(TURN));
        } finally {
            wakeups.ledgerChanged();
        }
    }

    void release(Service service) {
        try {
            allocator.releaseAll(Services.key(service));
        } finally {
            wakeups.ledgerChanged();
        }
    }

    private void tell(Notice notice) {
        ClaimMember about = notice.about();
        Service service = Services.reference(about.namespace(), about.name(), about.uid());
        context.events().record(service, notice.warning(), notice.reason(), notice.message());
    }

    private void tend(Ip address) {
        try {
            allocator.releaseDeparted(address);
            Job job = new Job.Tend(address);
            wakeups.setFollowsAllNodes(job, true);
            wakeups.setFollowsAllNodes(job, placement.reconcile(address, views.view()));
            pools.pools().leases().granted(address).forEach(lease -> leaseQueue.add(lease.key()));
        } finally {
            wakeups.ledgerChanged();
        }
    }

    private void cancel(Claim reservation) {
        claims.cancel(reservation);
        wakeups.ledgerChanged();
    }

    private void deleteOrphanedShadow(String origin) {
        if (ledger.service(origin).filter(ServiceFacts::served).isEmpty()) {
            balancing.delete(origin);
        }
    }

    private void deleteSpeaker(String node) {
        if (nodes.leftovers().contains(node)) {
            context.client().resources(Speaker.class).withName(node).delete();
        }
    }

    @Override
    public void close() {
        watches.close();
        hosts.close();
        chores.forEach(RetriedTask::close);
        queues.forEach(WorkQueue::close);
        routing.close();
        balancerPods.close();
    }
}
