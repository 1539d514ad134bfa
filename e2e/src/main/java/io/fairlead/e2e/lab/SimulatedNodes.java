package io.fairlead.e2e.lab;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.Watchable;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.OwnPorts;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.kube.client.Writes;
import io.fairlead.model.addresses.Ip;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Nodes that exist only on the API server. Each acts there as a speaker does: it renews a Lease, watches the Speakers
 * and its claims, and reports on the claims that it holds.
 */
public final class SimulatedNodes implements AutoCloseable {
    private static final String LABEL = "simulated";

    private final KubernetesClient api;
    private final List<String> names;
    private final Set<String> dead = ConcurrentHashMap.newKeySet();
    private final Map<String, AddressClaim> claims = new ConcurrentHashMap<>();
    private final Map<String, String> leaseVersions = new ConcurrentHashMap<>();
    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final AtomicLong events = new AtomicLong();
    private final long renewalMs;
    private final ScheduledExecutorService clock =
            Executors.newScheduledThreadPool(16, Thread.ofPlatform().daemon().factory());
    private final ExecutorService reporters =
            Executors.newFixedThreadPool(8, Thread.ofPlatform().daemon().factory());

    public SimulatedNodes(Lab lab, int count) {
        renewalMs = lab.fairlead.timers().renewalMs();
        api = lab.api;
        names = IntStream.range(0, count).mapToObj("sim%03d"::formatted).toList();
        IntStream.range(0, count).parallel().forEach(this::register);
        String version = api.resources(Speaker.class).list().getMetadata().getResourceVersion();
        names.parallelStream().forEach(node -> listen(node, version));
    }

    public List<String> names() {
        return names;
    }

    /** How many watch events all of them together have been sent. */
    public long watchEvents() {
        return events.get();
    }

    private void register(int number) {
        String node = names.get(number);
        api.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(node)
                        .addToLabels(LABEL, "true")
                        .endMetadata()
                        .withNewStatus()
                        .addNewAddress(addressOf(number).toString(), "InternalIP")
                        .endStatus()
                        .build())
                .create();
        Speaker speaker = new Speaker();
        speaker.getMetadata().setName(node);
        speaker.getMetadata().setLabels(Map.of(LABEL, "true"));
        api.resource(speaker).create();
        publish(node, List.of());
        api.resource(lease(node)).create();
        var _ = clock.scheduleWithFixedDelay(
                () -> renew(node), number * renewalMs / names.size(), renewalMs, MILLISECONDS);
    }

    private static Ip addressOf(int number) {
        return Ip.parse("198.18.200.1").plus(number);
    }

    private void publish(String node, List<SpeakerStatus.Peer> peers) {
        int number = names.indexOf(node);
        NodeInterface link = new NodeInterface(
                "eth0",
                "02:00:00:51:%02x:%02x".formatted(number / 256, number % 256),
                List.of(addressOf(number) + "/16"),
                true,
                List.of());
        Speaker speaker;
        // The operator may write the spec meanwhile, and a real speaker then tries again too.
        do {
            speaker = api.resources(Speaker.class).withName(node).require();
            speaker.setStatus(SpeakerStatus.of(List.of(link), peers)
                    .with(NodeReport.NONE)
                    .withOwnPorts(new OwnPorts(List.of(), false)));
        } while (Writes.unlessStale(api.resource(speaker)::updateStatus).isEmpty());
    }

    private static Lease lease(String node) {
        return new LeaseBuilder()
                .withNewMetadata()
                .withNamespace(Names.DEFAULT_NAMESPACE)
                .withName(Speaker.LEASE_PREFIX + node)
                .addToLabels(Names.SPEAKER_LABEL, "true")
                .addToLabels(LABEL, "true")
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(node)
                .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
                .endSpec()
                .build();
    }

    private void renew(String node) {
        if (!dead.contains(node)) {
            Lease next = lease(node);
            next.getMetadata().setResourceVersion(leaseVersions.get(node));
            leaseVersions.put(node, api.resource(next).update().getMetadata().getResourceVersion());
        }
    }

    private void listen(String node, String version) {
        Consumer<AddressClaim> heard = claim -> {
            if (node.equals(claim.getSpec().placement().reporter(claim.getStatus()))) {
                claims.put(claim.getMetadata().getName(), claim);
                reporters.execute(() -> report(claim));
            }
        };
        watch(api.resources(Speaker.class), version, _ -> {});
        watch(api.resources(AddressClaim.class).withLabel(Audience.labelOf(node)), version, heard);
        watch(api.resources(AddressClaim.class).withoutLabel(Audience.LIMITED), version, heard);
    }

    private <T extends HasMetadata> void watch(Watchable<T> source, String version, Consumer<T> changed) {
        watches.add(source.watch(
                new ListOptionsBuilder()
                        .withResourceVersion(version)
                        .withAllowWatchBookmarks(true)
                        .build(),
                new Watcher<T>() {
                    @Override
                    public void eventReceived(Action action, T item) {
                        if (action != Action.BOOKMARK) {
                            events.incrementAndGet();
                        }
                        if (action == Action.ADDED || action == Action.MODIFIED) {
                            changed.accept(item);
                        }
                    }

                    @Override
                    public void onClose(WatcherException cause) {
                        throw new IllegalStateException("A simulated node lost a watch.", cause);
                    }
                }));
    }

    private void report(AddressClaim claim) {
        Placement placement = claim.getSpec().placement();
        String holder = placement.reporter(claim.getStatus());
        if (holder == null) {
            return;
        }
        if (dead.contains(holder) && !placement.standbys().isEmpty()) {
            announce(claim, placement.standbys().getFirst(), placement.term() + 1);
        } else if (!placement.isCarriedOutBy(claim.getStatus())) {
            announce(claim, holder, placement.term());
        }
    }

    private void announce(AddressClaim claim, String node, int term) {
        AddressClaim report = new AddressClaim();
        report.getMetadata().setName(claim.getMetadata().getName());
        report.getMetadata().setResourceVersion(claim.getMetadata().getResourceVersion());
        report.setStatus(new ClaimStatus(node, "eth0", term, ClaimStatus.State.Announced, null, null, List.of()));
        Writes.unlessStale(api.resource(report)::updateStatus);
    }

    /** Its first standby reports taking each of its addresses, and the three nodes on either side call it down. */
    public void kill(String node) {
        dead.add(node);
        claims.values().forEach(claim -> reporters.execute(() -> report(claim)));
        int number = names.indexOf(node);
        IntStream.of(-3, -2, -1, 1, 2, 3)
                .mapToObj(step -> names.get(Math.floorMod(number + step, names.size())))
                .forEach(partner ->
                        publish(partner, List.of(new SpeakerStatus.Peer(node, SpeakerStatus.PeerState.Down))));
    }

    @Override
    public void close() {
        clock.shutdown();
        Io.run(() -> clock.awaitTermination(renewalMs, MILLISECONDS));
        watches.forEach(Watch::close);
        reporters.close();
        api.nodes().withLabel(LABEL).delete();
        api.resources(Speaker.class).withLabel(LABEL).delete();
        api.leases().inNamespace(Names.DEFAULT_NAMESPACE).withLabel(LABEL).delete();
    }
}
