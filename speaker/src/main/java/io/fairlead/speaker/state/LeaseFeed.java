package io.fairlead.speaker.state;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.dhcp.DhcpLeaseMetrics;
import io.fairlead.speaker.dhcp.DhcpRunner;
import io.fairlead.speaker.dhcp.Sink;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Brings DHCPLeases to the speaker, from the API server or the state file, and takes its reports back. */
public final class LeaseFeed implements AutoCloseable {

    /** @param status this node's own knowledge, which may be newer than the API server's */
    private record Saved(String uid, DhcpLeaseSpec spec, DhcpLeaseStatus status) {}

    private record Content(Map<String, Saved> leases) {}

    private final KubernetesClient client;
    private final String node;
    private final DhcpRunner keeper;
    private final JsonFile<Content> file;
    private final Watches watches;
    private final Map<String, String> uids = new ConcurrentHashMap<>();
    private final Map<String, DHCPLease> stored = new ConcurrentHashMap<>();
    private final WorkQueue<String> unreported = new WorkQueue<>("report on a DHCP lease", Duration.ZERO, this::report);
    private final WorkQueue<String> unsaved =
            new WorkQueue<>("save the DHCP leases", Duration.ofSeconds(1), _ -> save());

    public LeaseFeed(
            KubernetesClient client,
            String node,
            Path stateFolder,
            Sink speaker,
            Predicate<Ip> answers,
            Predicate<Ip> routed,
            Supplier<List<Link>> links) {
        this.client = client;
        this.node = node;
        keeper = new DhcpRunner(node, speaker, answers, routed, links, this::changed);
        file = new JsonFile<>(stateFolder.resolve("leases.json"), Content.class);
        watches = new Watches(client);
    }

    /** Claims go through this. */
    public Sink gate() {
        return keeper.gate;
    }

    /** The addresses whose leases do not hold, as far as this node knows. */
    public Set<Ip> withheld() {
        return keeper.gate.withheld();
    }

    /** The speaker has begun or ceased to answer for an address. It does not block. */
    public void answerChanged(Ip address) {
        keeper.wakeFor(address);
    }

    /** Whether a server is being asked for the address afresh, and so must get no reply when it pings it. It does not block. */
    public boolean isAskingFor(Ip address) {
        return keeper.isReclaiming(address) || withheld().contains(address);
    }

    public void measure(PrometheusRegistry registry) {
        DhcpLeaseMetrics.register(registry, keeper::kept);
    }

    /** Call it before any claim is passed on, so that no address is announced whose saved lease has run out. */
    public void start() {
        var _ = file.read(content -> {
            content.leases.forEach((name, saved) -> {
                keeper.set(name, saved.spec, saved.status);
                uids.put(name, saved.uid);
            });
            return content;
        });
        unreported.start();
        unsaved.start();
        watchLeases();
        var _ = watches.synced()
                .thenRun(() -> uids.keySet().stream()
                        .filter(name -> !stored.containsKey(name))
                        .forEach(this::forget));
    }

    private void watchLeases() {
        AudienceMerge<DHCPLease> merge = new AudienceMerge<>(
                this::leaseChanged, gone -> forget(gone.getMetadata().getName()));
        watches.addOptional(
                DHCPLease.class,
                client.resources(DHCPLease.class).withoutLabel(Audience.LIMITED),
                merge.common::changed,
                merge.common::deleted);
        watches.addOptional(
                DHCPLease.class,
                client.resources(DHCPLease.class).withLabel(Audience.labelOf(node)),
                merge.own::changed,
                merge.own::deleted);
    }

    private void leaseChanged(DHCPLease lease) {
        ObjectMeta meta = lease.getMetadata();
        meta.setManagedFields(List.of());
        stored.put(meta.getName(), lease);
        String before = uids.put(meta.getName(), meta.getUid());
        if (before != null && !before.equals(meta.getUid())) {
            keeper.remove(meta.getName());
        }
        keeper.set(meta.getName(), lease.getSpec(), lease.getStatus());
        changed(meta.getName());
    }

    private void forget(String name) {
        stored.remove(name);
        uids.remove(name);
        keeper.remove(name);
        changed(name);
    }

    private void changed(String name) {
        unreported.add(name);
        unsaved.add("");
    }

    private void report(String name) {
        DHCPLease known = stored.get(name);
        DhcpLeaseStatus status =
                known == null ? null : keeper.reportOn(name, known.getStatus()).orElse(null);
        if (known == null || status == null) {
            return;
        }
        DHCPLease changed = new DHCPLease();
        changed.getMetadata().setName(name);
        changed.getMetadata().setResourceVersion(known.getMetadata().getResourceVersion());
        changed.setStatus(status);
        // A write that loses is followed by the winner's watch event, which brings the lease here again.
        Writes.unlessStale(() -> client.resource(changed).updateStatus());
    }

    private void save() {
        Map<String, Saved> leases = new TreeMap<>();
        uids.forEach((name, uid) -> keeper.read(name, (spec, status) -> new Saved(uid, spec, status))
                .filter(saved -> saved.spec.owner() != null)
                .ifPresent(saved -> leases.put(name, saved)));
        file.write(new Content(leases));
    }

    @Override
    public void close() {
        watches.close();
        unreported.close();
        unsaved.close();
        keeper.close();
    }
}
