package io.fairlead.operator.probe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Link;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Fills in each new EndpointProbe, and deletes old ones. The asker can write only a Service's name, so the speakers try
 * nothing but that Service's addresses and endpoints.
 */
public final class ProbeResolver implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofMinutes(1);

    private final KubernetesClient client;
    private final Watches watches;
    private final Map<String, EndpointProbe> probes = new ConcurrentHashMap<>();
    private final WorkQueue<String> fresh = new WorkQueue<>("resolve a probe", Duration.ZERO, this::resolve);
    private final WorkQueue<String> expired = new WorkQueue<>("delete a probe", Duration.ZERO, this::delete);

    public ProbeResolver(KubernetesClient client) {
        this.client = client;
        watches = new Watches(client);
    }

    public void start() {
        fresh.start();
        expired.start();
        watches.add(
                EndpointProbe.class,
                this::changed,
                gone -> probes.remove(gone.getMetadata().getUid()));
    }

    private void changed(EndpointProbe probe) {
        String uid = probe.getMetadata().getUid();
        if (probes.put(uid, probe) == null) {
            CompletableFuture.delayedExecutor(LIFETIME.toMillis(), MILLISECONDS).execute(() -> expired.add(uid));
        }
        if (probe.getStatus() == null) {
            fresh.add(uid);
        }
    }

    private void resolve(String uid) {
        EndpointProbe probe = probes.get(uid);
        if (probe == null || probe.getStatus() != null) {
            return;
        }
        String namespace = probe.getMetadata().getNamespace();
        String name = probe.getSpec().service();
        List<EndpointSlice> slices = client.resources(EndpointSlice.class)
                .inNamespace(namespace)
                .withLabel(SliceEntry.SERVICE_LABEL, name)
                .list()
                .getItems();
        List<Speaker> speakers = client.resources(Speaker.class).list().getItems();
        Map<String, List<Link>> links = speakers.stream()
                .collect(toMap(
                        speaker -> speaker.getMetadata().getName(),
                        speaker -> NodeInterface.links(speaker.getStatus().interfaces())));
        Service service =
                client.services().inNamespace(namespace).withName(name).get();
        boolean onNodes = service != null && Services.nodePool(service).isPresent();
        List<AddressClaim> claims = service == null || onNodes ? List.of() : claimsOf(service);
        List<Integer> ports = Stream.ofNullable(service)
                .flatMap(found -> found.getSpec().getPorts().stream())
                .filter(port -> Services.protocol(port).equals("TCP"))
                .map(ServicePort::getPort)
                .toList();
        List<ProbeStatus.Entrance> entrances = service != null && onNodes
                ? Entrances.ofOwners(Services.addresses(service), ports, links).toList()
                : claims.stream()
                        .flatMap(claim -> Entrances.of(claim, ports, links, speakers))
                        .toList();
        EndpointProbe resolved = new EndpointProbe();
        resolved.setMetadata(probe.getMetadata());
        resolved.setSpec(probe.getSpec());
        resolved.setStatus(plan(slices, List.copyOf(links.keySet()), entrances)
                .withRouted(claims.stream()
                        .filter(claim -> claim.getSpec().bgp() != null)
                        .map(claim -> claim.getSpec().address())
                        .toList()));
        Writes.unlessStale(() -> client.resource(resolved).updateStatus());
    }

    private List<AddressClaim> claimsOf(Service service) {
        return Services.addresses(service).stream()
                .flatMap(address -> Stream.ofNullable(client.resources(AddressClaim.class)
                        .withName(address.resourceName())
                        .get()))
                .toList();
    }

    static ProbeStatus plan(List<EndpointSlice> slices, List<String> speakers, List<ProbeStatus.Entrance> entrances) {
        List<ProbeStatus.Target> targets = slices.stream()
                .flatMap(ProbeResolver::targets)
                .distinct()
                .sorted(Comparator.comparing(ProbeStatus.Target::pod).thenComparing(ProbeStatus.Target::address))
                .toList();
        return new ProbeStatus(
                targets.stream().limit(ProbeStatus.MAX_TARGETS).toList(),
                Stream.concat(
                                entrances.stream().map(ProbeStatus.Entrance::node),
                                speakers.stream().sorted())
                        .distinct()
                        .limit(ProbeStatus.MAX_NODES)
                        .sorted()
                        .toList(),
                targets.size() > ProbeStatus.MAX_TARGETS
                        || speakers.size() > ProbeStatus.MAX_NODES
                        || entrances.size() > ProbeStatus.MAX_ENTRANCES,
                Map.of(),
                entrances.stream()
                        .sorted(Comparator.comparingInt(ProbeStatus.Entrance::port))
                        .limit(ProbeStatus.MAX_ENTRANCES)
                        .toList(),
                Map.of(),
                List.of());
    }

    private static Stream<ProbeStatus.Target> targets(EndpointSlice slice) {
        return SliceEntry.of(slice)
                .filter(entry -> entry.serving() && entry.protocol().equals("TCP"))
                .map(entry -> new ProbeStatus.Target(
                        entry.name(), entry.node(), entry.address().toString(), entry.port()));
    }

    private void delete(String uid) {
        EndpointProbe probe = probes.get(uid);
        if (probe != null) {
            client.resource(probe).delete();
        }
    }

    @Override
    public void close() {
        watches.close();
        fresh.close();
        expired.close();
    }
}
