package io.fairlead.operator;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.health.ServiceHealth;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.annotations.Pin;
import io.fairlead.operator.bgp.BgpCache;
import io.fairlead.operator.claims.ApiClaimStore;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.dhcp.DhcpLeaseCache;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.ListeningClock;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.PoolCache;
import io.fairlead.operator.provider.ClusterObserver;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.shadow.BalancerCache;
import io.fairlead.operator.shadow.ShadowCache;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hears of each object once, keeps the facts that Fairlead reads, and says which jobs follow. It writes nothing.
 * Services and Nodes come from the Service controller's watches, and the other kinds from its own.
 */
public final class ClusterCache implements ClusterObserver, AutoCloseable {
    private static final int FEW_NODES = 50;

    public final Ledger ledger = new Ledger();
    public final PoolCache pools = new PoolCache();
    public final BalancerCache balancers = new BalancerCache();
    public final BgpCache bgp = new BgpCache();
    public final DhcpLeaseCache leases;
    public final ShadowCache shadows;
    public final Wakeups wakeups;
    public final ClaimWriter claims;

    private final ProviderContext context;
    private final Consumer<Job> jobs;
    private final Runnable whenCaughtUp;
    private final Watches watches;
    private final ListeningClock clock = new ListeningClock(realMs());
    private final NodeCache nodes = new NodeCache(ledger, this::listenedMs);
    private final EndpointCache endpoints = new EndpointCache(this::isShadow);
    private final Map<String, L2Advertisement> advertisements = new ConcurrentHashMap<>();
    private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

    private final Map<String, ServiceHealth> health = new ConcurrentHashMap<>();
    private volatile boolean caughtUp;
    private volatile List<String> missingCrds = List.of();

    public ClusterCache(ProviderContext context, Consumer<Job> jobs, Runnable whenCaughtUp) {
        this.context = context;
        this.jobs = jobs;
        this.whenCaughtUp = whenCaughtUp;
        shadows = new ShadowCache(context.namespace());
        wakeups = new Wakeups(ledger, nodes.liveness, this::refreshNodes, jobs);
        leases = new DhcpLeaseCache(pools, wakeups, jobs);
        claims = new ClaimWriter(
                ledger,
                new ApiClaimStore(
                        context.client(),
                        context.servesClassless(),
                        () -> nodes.snapshot().nodes().size()));
        watches = new Watches(context.client());
    }

    /** Returns once every kind that it watches itself has been read. */
    public void watch() {
        KubernetesClient client = context.client();
        Runnable revisitAll = this::revisitAll;
        watches.add(
                AddressClaim.class,
                then(this::claimChanged, wakeups::ledgerChanged),
                then(this::claimDeleted, wakeups::ledgerChanged));
        watches.add(
                IPAddressPool.class,
                pool -> jobs.accept(pools.changed(pool) ? Round.REVISIT_ALL : Round.REPORT_POOLS),
                then(pools::deleted, revisitAll));
        watches.add(
                L2Advertisement.class,
                then(each -> advertisements.put(name(each), each), revisitAll),
                then(each -> advertisements.remove(name(each)), revisitAll));
        watches.add(
                Namespace.class,
                then(this::namespaceChanged, () -> jobs.accept(Round.SERVE_WAITING)),
                each -> namespaces.remove(name(each)));
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inAnyNamespace().withLabel(SliceEntry.SERVICE_LABEL),
                slice -> endpoints.changed(slice, listenedMs()).ifPresent(this::endpointsChanged),
                slice -> endpoints.deleted(slice, listenedMs()).ifPresent(this::endpointsChanged));
        watches.add(
                Speaker.class,
                then(nodes::speakerChanged, this::nodesChanged),
                then(nodes::speakerDeleted, this::nodesChanged));
        watches.add(
                Lease.class,
                client.leases().inNamespace(context.namespace()),
                this::leaseChanged,
                then(this::leaseDeleted, this::nodesChanged));
        watches.addOptional(DHCPLease.class, leases::changed, leases::deleted);
        bgp.watch(watches, jobs);
        watches.synced().join();
        endpoints.forgetTimes();
    }

    private void claimChanged(AddressClaim claim) {
        if (ApiClaimStore.isRemnant(claim)) {
            claimDeleted(claim);
        } else {
            ledger.observeWatched(ApiClaimStore.toClaim(claim));
        }
    }

    private void claimDeleted(AddressClaim claim) {
        ledger.observeDeleted(ApiClaimStore.address(claim), ApiClaimStore.version(claim));
    }

    private void namespaceChanged(Namespace namespace) {
        namespaces.put(name(namespace), namespace.getMetadata().getLabels());
        if (name(namespace).equals("kube-system")) {
            pools.setClusterUid(namespace.getMetadata().getUid());
        }
    }

    private void revisitAll() {
        pools.follow(() -> nodes.snapshot().nodes().values(), this::advertisementSpecs);
        jobs.accept(Round.REVISIT_ALL);
    }

    private List<AdvertisementSpec> advertisementSpecs() {
        return advertisements.values().stream().map(L2Advertisement::getSpec).toList();
    }

    private static long realMs() {
        return System.nanoTime() / 1_000_000;
    }

    private long listenedMs() {
        return clock.at(realMs());
    }

    private void leaseChanged(Lease lease) {
        if (name(lease).equals(Names.OPERATOR_LEASE)) {
            clock.heard(realMs());
        } else if (name(lease).startsWith(Speaker.LEASE_PREFIX)) {
            if (nodes.leaseChanged(lease)) {
                nodesChanged();
            }
        } else if (name(lease).startsWith(Names.BALANCER_LEASE_PREFIX)) {
            balancers.changed(lease, listenedMs());
            refreshBalancers();
        }
    }

    private void leaseDeleted(Lease lease) {
        if (name(lease).startsWith(Speaker.LEASE_PREFIX)) {
            nodes.leaseDeleted(lease);
        } else if (name(lease).startsWith(Names.BALANCER_LEASE_PREFIX)) {
            balancers.deleted(lease);
        }
    }

    private static String name(HasMetadata resource) {
        return resource.getMetadata().getName();
    }

    private static <T> Consumer<T> then(Consumer<T> first, Runnable second) {
        return first.andThen(_ -> second.run());
    }

    @Override
    public void serviceChanged(Service service) {
        shadows.changed(service).ifPresentOrElse(wakeups::shadowChanged, () -> {
            boolean relevant = Services.isLoadBalancer(service);
            health.compute(Services.key(service), (_, _) -> healthOf(service));
            ledger.observeUses(Services.key(service), uses(service));
            ledger.observeService(Services.key(service), relevant ? facts(service, context.servesClassless()) : null);
            if (!Services.isServedBy(service, Names.L2_CLASS, context.servesClassless())) {
                leases.departed(Services.key(service), service.getMetadata().getUid());
            }
            wakeups.serviceChanged(Services.key(service));
        });
    }

    @Override
    public void serviceDeleted(Service service) {
        health.remove(Services.key(service));
        ledger.observeService(Services.key(service), null);
        ledger.observeUses(Services.key(service), List.of());
        leases.departed(Services.key(service), service.getMetadata().getUid());
        shadows.deleted(service).ifPresent(wakeups::shadowChanged);
        wakeups.serviceChanged(Services.key(service));
    }

    private @Nullable ServiceHealth healthOf(Service service) {
        return Services.isServedBy(service, Names.L2_CLASS, context.servesClassless())
                ? ServiceHealth.of(
                        Services.findings(service),
                        !Services.ingress(service).isEmpty(),
                        service.getSpec().getPorts().stream()
                                .map(port -> requireNonNullElse(port.getName(), ""))
                                .toList())
                : null;
    }

    /** Tells the namespace/name of each Service that takes its address from the pools, and the reason of its fault. */
    public void judgeServices(BiConsumer<String, Optional<String>> verdict) {
        // Most nodes share their subnets, and one link stands for all that do.
        Collection<Link> links = nodes.snapshot().nodes().values().stream()
                .flatMap(node -> node.links().stream())
                .collect(toMap(
                        link -> link.subnets().stream().map(Subnet::range).toList(), link -> link, (first, _) -> first))
                .values();
        health.forEach((service, its) ->
                verdict.accept(service, its.fault(ledger.claimsOf(service), links, endpoints.servedPorts(service))));
    }

    private List<Use> uses(Service service) {
        ServiceSpec spec = service.getSpec();
        boolean servedElsewhere = Services.isLoadBalancer(service)
                && !Services.isServedBy(service, Names.L2_CLASS, context.servesClassless());
        Map<Use.Field, List<String>> fields = Map.of(
                Use.Field.externalIPs, spec.getExternalIPs(),
                Use.Field.clusterIPs, spec.getClusterIPs(),
                Use.Field.loadBalancerIP,
                        Stream.ofNullable(servedElsewhere ? spec.getLoadBalancerIP() : null)
                                .toList());
        String key = Services.key(service);
        return Stream.of(Use.Field.values())
                .flatMap(field -> fields.getOrDefault(field, List.of()).stream()
                        .flatMap(text -> Ip.tryParseAsKubernetes(text).stream())
                        .map(address -> new Use(
                                address,
                                key,
                                field,
                                field == Use.Field.externalIPs ? Services.ports(service) : List.of())))
                .toList();
    }

    public static ServiceFacts facts(Service service, boolean servesClassless) {
        ObjectMeta meta = service.getMetadata();
        List<Ip> addresses = Services.ingress(service).stream()
                .flatMap(each -> Ip.tryParse(each.getIp()).stream())
                .distinct()
                .toList();
        return new ServiceFacts(
                Services.key(service),
                meta.getUid(),
                meta.getResourceVersion(),
                Services.isServedBy(service, Names.L2_CLASS, servesClassless),
                Map.copyOf(meta.getLabels()),
                addresses,
                Pin.in(meta.getAnnotations()));
    }

    @Override
    public void nodeChanged(Node node) {
        nodes.nodeChanged(node);
        nodesChanged();
    }

    @Override
    public void nodeDeleted(Node node) {
        nodes.nodeDeleted(node);
        nodesChanged();
    }

    @Override
    public void caughtUp() {
        whenCaughtUp.run();
        caughtUp = true;
    }

    private boolean isShadow(String service) {
        return shadows.originOf(service).isPresent();
    }

    private void endpointsChanged(String service) {
        shadows.originOf(service).ifPresent(wakeups::shadowChanged);
        wakeups.endpointsChanged(service, nodes.snapshot().anyFrozenRules());
    }

    /** Judging many nodes for each of their events would put the watches behind, so that is left to the next regular refresh. */
    private void nodesChanged() {
        if (!caughtUp || nodes.snapshot().nodes().size() <= FEW_NODES) {
            refreshNodes();
        }
    }

    /** Call it often, since Leases run out and reports fall overdue with no event. */
    public void refreshNodes() {
        List<String> missing = watches.undefinedKinds().stream()
                .filter(kind -> kind == AddressClaim.class || kind == Speaker.class)
                .map(HasMetadata::getFullResourceName)
                .toList();
        boolean crdsChanged = !missing.equals(missingCrds);
        missingCrds = missing;
        if (nodes.refresh() || crdsChanged) {
            revisitAll();
        }
        refreshBalancers();
        wakeups.ledgerChanged();
    }

    private void refreshBalancers() {
        endpoints.endGrace(listenedMs()).forEach(this::endpointsChanged);
        if (balancers.refresh(listenedMs())) {
            shadows.origins().forEach(origin -> jobs.accept(new Job.Serve(origin)));
        }
    }

    public ClusterView view() {
        NodeCache.Snapshot now = nodes.snapshot();
        Topology topology = new Topology(
                now.nodes(),
                pools.pools().withImplied(advertisementSpecs()),
                service -> waysIn(service, now.nodes().keySet()),
                service -> shadows.carrying(service).isPresent(),
                service -> Math.max(
                        endpoints.changedAtMs(service),
                        shadows.carrying(service)
                                .map(shadow -> endpoints.changedAtMs(Services.key(shadow)))
                                .orElse(Long.MIN_VALUE)),
                this::hasPods,
                BgpCache.specs(bgp.advertisements));
        return new ClusterView(
                pools.pools(),
                pools.isSettled(),
                Collections.unmodifiableMap(namespaces),
                now.speakersStarting(),
                now.stuckSpeakers(),
                topology);
    }

    /** The balancer reaches pods of either family. */
    private boolean hasPods(String service, Family family) {
        Set<Family> served = endpoints.servedFamilies(service);
        return shadows.carrying(service).isPresent() ? !served.isEmpty() : served.contains(family);
    }

    /** Every node can refuse a connection, so a Service that refuses them gives its address no cause to move. */
    private Collection<Endpoints> waysIn(String service, Set<String> allNodes) {
        if (shadows.refuses(service)) {
            return Stream.of(Family.values())
                    .map(family -> new Endpoints(family, allNodes, List.of()))
                    .toList();
        }
        return endpoints.withGrace(shadows.carrying(service).map(Services::key).orElse(service));
    }

    public List<L2Advertisement> advertisements() {
        return List.copyOf(advertisements.values());
    }

    /** The nodes that have ready pods of this Service. */
    public Set<String> nodesWithPods(String service, Family family) {
        return Endpoints.nodes(endpoints.of(service), family);
    }

    /** Those without which no address is announced. */
    public List<String> missingCrds() {
        return missingCrds;
    }

    /** The Speakers that have outlived their nodes. */
    public List<String> leftoverSpeakers() {
        return nodes.leftovers();
    }

    @Override
    public void close() {
        watches.close();
    }
}
