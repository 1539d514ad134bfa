package io.fairlead.balancer;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.annotations.Shadow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches shadows, their EndpointSlices and their origins', and the claims of Services with a limit, and no others. */
final class ShadowWatch implements AutoCloseable {
    private final KubernetesClient client;
    private final Runnable onChange;
    private final Watches watches;
    private final Map<String, Origin> originsByShadow = new ConcurrentHashMap<>();
    private final Map<String, EndpointSlice> balancerSlices = new ConcurrentHashMap<>();

    private final class Origin {
        final Watches ownWatches = new Watches(client);
        final Map<String, EndpointSlice> slices = new ConcurrentHashMap<>();
        final CompletableFuture<Void> deleted = new CompletableFuture<>();
        final CompletableFuture<Void> claimRead = new CompletableFuture<>();
        volatile Service shadow;
        volatile @Nullable AnnouncerWatch announcers;

        Origin(Service shadow) {
            this.shadow = shadow;
            String[] names = ShadowSnapshot.originOf(shadow).split("/", 2);
            ownWatches.add(
                    EndpointSlice.class,
                    client.resources(EndpointSlice.class)
                            .inNamespace(names[0])
                            .withLabel(SliceEntry.SERVICE_LABEL, names[1]),
                    slice -> record(slices, slice, trimmed(slice)),
                    slice -> record(slices, slice, null));
        }

        void followClaim(@Nullable String name) {
            AnnouncerWatch watch = announcers;
            if (watch != null && !watch.claimName.equals(name)) {
                watch.close();
                watch = null;
            }
            if (name == null) {
                claimRead.complete(null);
            } else if (watch == null) {
                watch = new AnnouncerWatch(client, name, onChange);
                var _ = watch.synced().thenAccept(claimRead::complete);
            }
            announcers = watch;
        }

        void close() {
            ownWatches.close();
            followClaim(null);
        }

        CompletableFuture<Void> synced() {
            return CompletableFuture.allOf(ownWatches.synced(), claimRead);
        }

        CompletableFuture<Object> read() {
            return CompletableFuture.anyOf(synced(), deleted);
        }
    }

    ShadowWatch(KubernetesClient client, Runnable onChange) {
        this.client = client;
        this.onChange = onChange;
        watches = new Watches(client);
    }

    /** The result completes once every Service that is balanced now has been read. */
    CompletableFuture<Void> start(String namespace) {
        watches.add(
                Service.class,
                client.services().inNamespace(namespace).withLabel(Shadow.CLASS),
                this::shadowChanged,
                this::shadowDeleted);
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inNamespace(namespace).withLabel(Shadow.CLASS),
                slice -> record(balancerSlices, slice, trimmed(slice)),
                slice -> record(balancerSlices, slice, null));
        return watches.synced()
                .thenCompose(_ -> CompletableFuture.allOf(
                        originsByShadow.values().stream().map(Origin::read).toArray(CompletableFuture[]::new)));
    }

    private static EndpointSlice trimmed(EndpointSlice slice) {
        slice.getMetadata().setManagedFields(List.of());
        slice.getMetadata().setAnnotations(Map.of());
        return slice;
    }

    private <T> void record(Map<String, T> known, HasMetadata resource, @Nullable T value) {
        String name = resource.getMetadata().getName();
        if (!Objects.equals(value, value == null ? known.remove(name) : known.put(name, value))) {
            onChange.run();
        }
    }

    private void shadowChanged(Service shadow) {
        shadow.getMetadata().setManagedFields(List.of());
        Origin origin = originsByShadow.computeIfAbsent(shadow.getMetadata().getName(), _ -> new Origin(shadow));
        origin.shadow = shadow;
        origin.followClaim(ShadowSnapshot.rankingClaimOf(shadow).orElse(null));
        var _ = origin.synced().thenRun(onChange);
    }

    private void shadowDeleted(Service shadow) {
        Origin origin = originsByShadow.remove(shadow.getMetadata().getName());
        if (origin != null) {
            origin.close();
            origin.deleted.complete(null);
            onChange.run();
        }
    }

    /** A shadow whose origin's pods or claim have yet to be read is left out. */
    ShadowSnapshot snapshot() {
        List<Origin> read = originsByShadow.values().stream()
                .filter(origin -> origin.synced().isDone())
                .toList();
        List<Service> shadows = read.stream().map(origin -> origin.shadow).toList();
        Map<String, List<String>> nodes = read.stream()
                .flatMap(origin -> Stream.ofNullable(origin.announcers))
                .collect(toMap(watch -> watch.claimName, AnnouncerWatch::nodes, (one, _) -> one));
        return new ShadowSnapshot(
                shadows,
                read.stream()
                        .collect(toMap(
                                origin -> origin.shadow.getMetadata().getName(),
                                origin -> List.copyOf(origin.slices.values()))),
                List.copyOf(balancerSlices.values()),
                nodes);
    }

    @Override
    public void close() {
        watches.close();
        originsByShadow.values().forEach(Origin::close);
    }
}
