package io.fairlead.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.cluster.Job.Round;
import io.fairlead.operator.provider.ClusterObserver;
import io.fairlead.operator.provider.ProviderContext;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Hears of each object once, keeps the facts that Fairlead reads, and says which jobs follow. It writes nothing.
 * Services and Nodes come from the Service controller's watches, and the other kinds from its own.
 */
public final class ClusterCache implements ClusterObserver, AutoCloseable {
    public final Ledger ledger = new Ledger();
    public final PoolCache pools = new PoolCache();
    public final ShadowCache shadows;
    public final Wakeups wakeups;
    public final ClaimWriter claims;

    private final ProviderContext context;
    private final Consumer<Job> jobs;
    private final Runnable whenCaughtUp;
    private final Watches watches;
    private final NodeCache nodes = new NodeCache(ledger);
    private final EndpointCache endpoints = new EndpointCache();
    private final Map<String, AdvertisementSpec> advertisements = new ConcurrentHashMap<>();
    private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

    public ClusterCache(ProviderContext context, Consumer<Job> jobs, Runnable whenCaughtUp) {
        this.context = context;
        this.jobs = jobs;
        this.whenCaughtUp = whenCaughtUp;
        shadows = new ShadowCache(context.namespace());
        wakeups = new Wakeups(ledger, nodes.liveness, this::refreshNodes, jobs);
        claims = new ClaimWriter(ledger, new ApiClaimStore(context.client(), context.servesClassless()));
        watches = new Watches(context.client());
    }

    /** Returns once every kind that it watches itself has been read. */
    public void watch() {
        KubernetesClient client = context.client();
        Runnable revisitAll = () -> jobs.accept(Round.REVISIT_ALL);
        watches.add(
                AddressClaim.class,
                then(claim -> ledger.observe(ApiClaimStore.toClaim(claim)), wakeups::ledgerChanged),
                then(
                        claim -> ledger.observeDeleted(ApiClaimStore.address(claim), ApiClaimStore.version(claim)),
                        wakeups::ledgerChanged));
        watches.add(
                IPAddressPool.class,
                pool -> jobs.accept(pools.changed(pool) ? Round.REVISIT_ALL : Round.REPORT_POOLS),
                then(pools::deleted, revisitAll));
        watches.add(
                L2Advertisement.class,
                then(each -> advertisements.put(name(each), each.getSpec()), revisitAll),
                then(each -> advertisements.remove(name(each)), revisitAll));
        watches.add(
                Namespace.class,
                then(
                        each -> namespaces.put(name(each), each.getMetadata().getLabels()),
                        () -> jobs.accept(Round.SERVE_WAITING)),
                each -> namespaces.remove(name(each)));
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inAnyNamespace().withLabel(SliceEntry.SERVICE_LABEL),
                slice -> endpoints.changed(slice).ifPresent(this::endpointsChanged),
                slice -> endpoints.deleted(slice).ifPresent(this::endpointsChanged));
        watches.add(
                Speaker.class,
                then(nodes::speakerChanged, this::refreshNodes),
                then(nodes::speakerDeleted, this::refreshNodes));
        watches.add(
                Lease.class,
                client.leases().inNamespace(context.namespace()).withLabel(Names.SPEAKER_LABEL),
                then(nodes::leaseChanged, this::refreshNodes),
                then(nodes::leaseDeleted, this::refreshNodes));
        watches.synced().join();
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
            ledger.observeService(Services.key(service), relevant ? facts(service, context.servesClassless()) : null);
            wakeups.serviceChanged(Services.key(service));
        });
    }

    @Override
    public void serviceDeleted(Service service) {
        ledger.observeService(Services.key(service), null);
        shadows.deleted(service).ifPresent(wakeups::shadowChanged);
        wakeups.serviceChanged(Services.key(service));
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
                addresses);
    }

    @Override
    public void nodeChanged(Node node) {
        nodes.nodeChanged(node);
        refreshNodes();
    }

    @Override
    public void nodeDeleted(Node node) {
        nodes.nodeDeleted(node);
        refreshNodes();
    }

    @Override
    public void caughtUp() {
        whenCaughtUp.run();
    }

    private void endpointsChanged(String service) {
        shadows.originOf(service).ifPresent(wakeups::shadowChanged);
        wakeups.endpointsChanged(service);
    }

    /** Also call it often, since Leases run out and reports fall overdue with no event. */
    public void refreshNodes() {
        if (nodes.refresh()) {
            jobs.accept(Round.REVISIT_ALL);
        }
        wakeups.ledgerChanged();
    }

    public ClusterView view() {
        NodeCache.Snapshot now = nodes.snapshot();
        Topology topology = new Topology(
                now.nodes(),
                List.copyOf(advertisements.values()),
                service -> endpoints.of(
                        shadows.carrying(service).map(Services::key).orElse(service)),
                service -> shadows.carrying(service).isPresent());
        return new ClusterView(
                pools.pools(),
                pools.isSettled(),
                Collections.unmodifiableMap(namespaces),
                now.speakersStarting(),
                now.stuckSpeakers(),
                topology);
    }

    /** The nodes that have ready pods of this Service. */
    public Set<String> nodesWithPods(String service, Family family) {
        return Endpoints.nodes(endpoints.of(service), family);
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
