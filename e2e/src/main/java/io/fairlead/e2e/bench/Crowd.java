package io.fairlead.e2e.bench;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Family;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Many Services at once, and when each was seen to have an address. */
final class Crowd implements AutoCloseable {
    private static final int FIRST_PORT = 11_000;

    private final Lab lab;
    private final Watches watches;
    private final Map<String, CompletableFuture<Long>> servedAtNanos = new ConcurrentHashMap<>();
    private int created;
    private boolean distinctPorts;

    Crowd(Lab lab) {
        this.lab = lab;
        watches = new Watches(lab.api);
        watches.add(
                Service.class,
                service -> {
                    if (!Services.ingress(service).isEmpty()) {
                        served(service.getMetadata().getName()).complete(System.nanoTime());
                    }
                },
                service -> {});
        watches.synced().join();
    }

    /** For the nodes' own addresses, where a port goes to one Service. */
    static Crowd withDistinctPorts(Lab lab) {
        Crowd crowd = new Crowd(lab);
        crowd.distinctPorts = true;
        return crowd;
    }

    private CompletableFuture<Long> served(String name) {
        return servedAtNanos.computeIfAbsent(name, absent -> new CompletableFuture<>());
    }

    static List<String> names(int first, int count) {
        return IntStream.range(first, first + count).mapToObj(n -> "s" + n).toList();
    }

    List<String> create(int count, Family family) {
        List<String> names = names(created, count);
        // A stream of one runs in this thread.
        IntStream.range(created, created + count).parallel().forEach(number -> {
            Service service = Manifests.bareService("s" + number, family);
            if (distinctPorts) {
                service.getSpec().getPorts().getFirst().setPort(FIRST_PORT + number);
            }
            lab.api.resource(service).create();
        });
        created += count;
        return names;
    }

    /** Gives the next Services an endpoint, without which they would have no route. Nothing answers there. */
    void prepareEndpoints(int count) {
        names(created, count).parallelStream()
                .forEach(name -> lab.api
                        .resource(new EndpointSliceBuilder()
                                .withNewMetadata()
                                .withNamespace("default")
                                .withName(name)
                                .addToLabels("kubernetes.io/service-name", name)
                                .endMetadata()
                                .withAddressType("IPv4")
                                .addNewEndpoint()
                                .withAddresses("10.244.0.1")
                                .endEndpoint()
                                .addNewPort()
                                .withName("")
                                .withPort(80)
                                .endPort()
                                .build())
                        .create());
    }

    /** Returns the time from {@code sinceNanos} until the last of them had its address. */
    double awaitServedMs(List<String> names, long sinceNanos) {
        return names.stream()
                        .mapToLong(name -> Io.get(() -> served(name).get(10, TimeUnit.MINUTES)) - sinceNanos)
                        .max()
                        .orElseThrow()
                / 1e6;
    }

    /** Waits until the process has used next to no processor time for a second, so that earlier work is not measured. */
    static void awaitIdle(Daemon process) {
        AtomicReference<Duration> before = new AtomicReference<>(Duration.ofSeconds(-1));
        await().atMost(Duration.ofMinutes(15))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    Duration now = process.cpuTime();
                    return now.minus(before.getAndSet(now)).toMillis() <= 40;
                });
    }

    @Override
    public void close() {
        watches.close();
    }
}
