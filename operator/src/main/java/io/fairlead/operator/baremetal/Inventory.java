package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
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
import io.fairlead.operator.allocation.Ledger;
import io.fairlead.operator.allocation.Surroundings;
import io.fairlead.operator.placement.Topology;
import io.fairlead.operator.provider.ProviderContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Watches everything that allocation and placement depend on, and says what has to be looked at again. */
final class Inventory implements AutoCloseable {
    final PoolRegistry pools;
    final NodeRegistry nodes = new NodeRegistry();

    final Balancing balancing;
    private final EndpointRegistry endpoints = new EndpointRegistry();
    private final Map<String, AdvertisementSpec> advertisements = new ConcurrentHashMap<>();
    private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();
    private final Watches watches;

    Inventory(ProviderContext context) {
        pools = new PoolRegistry(context);
        balancing = new Balancing(context, endpoints);
        watches = new Watches(context.client());
    }

    /** Returns once everything has been read. */
    void watch(ProviderContext context, Ledger ledger, Housekeeper housekeeper) {
        KubernetesClient client = context.client();
        watches.add(
                AddressClaim.class,
                claim -> ledger.observe(ApiClaimStore.toClaim(claim)),
                claim -> ledger.observeDeleted(ApiClaimStore.address(claim), ApiClaimStore.version(claim)));
        watches.add(
                Service.class,
                service -> {
                    Optional<String> origin = balancing.shadows.changed(service);
                    if (origin.isPresent()) {
                        housekeeper.shadowChanged(origin.get());
                        return;
                    }
                    ledger.observeService(
                            Services.key(service),
                            Services.isLoadBalancer(service)
                                    ? Requests.facts(service, context.servesClassless())
                                    : null);
                    balancing.review(Services.key(service));
                    housekeeper.tendClaimsOf(Services.key(service));
                },
                service -> {
                    ledger.observeService(Services.key(service), null);
                    balancing.shadows.deleted(service).ifPresent(housekeeper::shadowChanged);
                    balancing.review(Services.key(service));
                    housekeeper.tendClaimsOf(Services.key(service));
                });
        watches.add(
                IPAddressPool.class,
                pool -> housekeeper.schedule(
                        pools.changed(pool) ? Housekeeper.Chore.REVISIT_ALL : Housekeeper.Chore.REPORT_POOLS),
                then(pools::deleted, () -> housekeeper.schedule(Housekeeper.Chore.REVISIT_ALL)));
        watches.add(
                L2Advertisement.class,
                then(
                        each -> advertisements.put(each.getMetadata().getName(), each.getSpec()),
                        () -> housekeeper.schedule(Housekeeper.Chore.REVISIT_ALL)),
                then(
                        each -> advertisements.remove(each.getMetadata().getName()),
                        () -> housekeeper.schedule(Housekeeper.Chore.REVISIT_ALL)));
        watches.add(
                Namespace.class,
                then(
                        each -> namespaces.put(
                                each.getMetadata().getName(), each.getMetadata().getLabels()),
                        housekeeper::addressFreed),
                each -> namespaces.remove(each.getMetadata().getName()));
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inAnyNamespace().withLabel(SliceEntry.SERVICE_LABEL),
                slice -> endpoints.changed(slice).ifPresent(housekeeper::endpointsChanged),
                slice -> endpoints.deleted(slice).ifPresent(housekeeper::endpointsChanged));
        watches.add(
                Node.class,
                then(nodes::nodeChanged, housekeeper::refreshNodes),
                then(nodes::nodeDeleted, housekeeper::refreshNodes));
        watches.add(
                Speaker.class,
                then(nodes::speakerChanged, housekeeper::refreshNodes),
                then(nodes::speakerDeleted, housekeeper::refreshNodes));
        watches.add(
                Lease.class,
                client.leases().inNamespace(context.namespace()).withLabel(Names.SPEAKER_LABEL),
                then(nodes::leaseChanged, housekeeper::refreshNodes),
                then(nodes::leaseDeleted, housekeeper::refreshNodes));
        watches.synced().join();
        balancing.start(ledger);
    }

    private static <T> Consumer<T> then(Consumer<T> first, Runnable second) {
        return first.andThen(item -> second.run());
    }

    Topology topology() {
        return new Topology(
                nodes.nodes(),
                List.copyOf(advertisements.values()),
                service -> endpoints.of(
                        balancing.shadows.carrying(service).map(Services::key).orElse(service)),
                service -> balancing.shadows.carrying(service).isPresent());
    }

    Surroundings surroundings(String namespace) {
        // Read before the topology, so that a speaker which arrives in between is in one or the other.
        boolean speakersStarting = nodes.speakersStarting();
        return new Surroundings(
                pools.pools(),
                pools.isSettled(),
                speakersStarting,
                nodes.liveness.stuck(NodeRegistry.nowMs()),
                namespaces.get(namespace),
                topology());
    }

    @Override
    public void close() {
        watches.close();
        balancing.close();
    }
}
