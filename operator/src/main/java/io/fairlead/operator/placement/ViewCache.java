package io.fairlead.operator.placement;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.kube.cache.FrozenMap;
import io.fairlead.kube.client.Watches;
import io.fairlead.operator.bgp.BgpCache;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.pools.PoolCache;
import io.fairlead.operator.pools.Pools;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the L2Advertisements and the namespaces' labels, and joins them with the other caches into a {@link ClusterView}. */
public final class ViewCache {
    private final PoolCache pools;
    private final NodeCache nodes;
    private final EndpointCache endpoints;
    private final BgpCache bgp;
    private final Map<String, L2Advertisement> advertisements = new ConcurrentHashMap<>();
    private volatile FrozenMap<String, Map<String, String>> namespaces = new FrozenMap<>();

    public ViewCache(PoolCache pools, NodeCache nodes, EndpointCache endpoints, BgpCache bgp) {
        this.pools = pools;
        this.nodes = nodes;
        this.endpoints = endpoints;
        this.bgp = bgp;
    }

    public void watch(Watches watches, Consumer<Job> jobs) {
        Consumer<L2Advertisement> put =
                each -> advertisements.put(each.getMetadata().getName(), each);
        Consumer<L2Advertisement> remove =
                each -> advertisements.remove(each.getMetadata().getName());
        watches.add(L2Advertisement.class, put.andThen(_ -> revisitAll(jobs)), remove.andThen(_ -> revisitAll(jobs)));
        watches.add(
                Namespace.class,
                each -> {
                    ObjectMeta meta = each.getMetadata();
                    label(meta.getName(), meta.getLabels());
                    if (meta.getName().equals("kube-system")) {
                        pools.setClusterUid(meta.getUid());
                    }
                    jobs.accept(Job.Round.SERVE_WAITING);
                },
                each -> label(each.getMetadata().getName(), null));
    }

    private synchronized void label(String namespace, @Nullable Map<String, String> labels) {
        namespaces = namespaces.with(namespace, labels);
    }

    /** Has the pools follow the nodes' prefixes, and returns whether that has changed one. */
    public boolean followPrefixes() {
        return pools.follow(() -> nodes.snapshot().nodes().values(), this::advertisementSpecs);
    }

    /** Calls for every decision to be made again. */
    public void revisitAll(Consumer<Job> jobs) {
        followPrefixes();
        jobs.accept(Job.Round.REVISIT_ALL);
    }

    public List<L2Advertisement> advertisements() {
        return List.copyOf(advertisements.values());
    }

    private List<AdvertisementSpec> advertisementSpecs() {
        return advertisements.values().stream().map(L2Advertisement::getSpec).toList();
    }

    /** Returns the cluster as it is now. The cost does not grow with the Services or the nodes. */
    public ClusterView view() {
        NodeCache.Snapshot now = nodes.snapshot();
        Pools current = pools.pools();
        Topology topology = new Topology(
                now.nodes(), current.withImplied(advertisementSpecs()), endpoints.backends(), bgp.advertisementSpecs());
        return new ClusterView(
                current, pools.isSettled(), namespaces, now.speakersStarting(), now.stuckSpeakers(), topology);
    }
}
