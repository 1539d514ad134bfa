package io.fairlead.speaker.state;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.Burst;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.bgp.RouteSink;
import io.fairlead.speaker.bgp.RoutedAddress;
import io.fairlead.speaker.dhcp.Sink;
import io.fairlead.speaker.l2.Assignment;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings claims and partners to the speaker, and takes its reports back when the API server can be reached. */
public final class ClusterFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterFeed.class);
    private static final Duration API_PATIENCE = Duration.ofSeconds(3);

    /** @param version null if it came from the state file */
    private record Known(
            Assignment assignment,
            @Nullable String uid,
            @Nullable String version) {}

    private final KubernetesClient client;
    private final String node;
    private final Sink sink;
    private final RouteSink routes;
    private final StateFile stateFile;
    private final Watches watches;
    /** In order, so that a restart shows life in IPv4 if it can: every standby hears a broadcast. */
    private final Map<Ip, Known> claims = new ConcurrentSkipListMap<>();

    private final Map<String, List<NodeInterface>> partners = new ConcurrentHashMap<>();
    private final Map<Ip, ClaimStatus> reports = new ConcurrentHashMap<>();
    private final WorkQueue<Ip> unreported = new WorkQueue<>("report on a claim", Duration.ZERO, this::writeReport);
    private final WorkQueue<StateFile> unsaved = new WorkQueue<>("save the claims", Duration.ofSeconds(1), this::save);
    private final Set<String> partnersFromFile = new HashSet<>();
    private final Map<String, List<String>> interfacesByAdvertisement = new ConcurrentHashMap<>();
    private final Burst burst = new Burst();
    private volatile List<String> namedInFile = List.of();
    private boolean delivering;

    public ClusterFeed(KubernetesClient client, String node, Path stateFolder, Sink sink, RouteSink routes) {
        this.routes = routes;
        this.client = client;
        this.node = node;
        this.sink = sink;
        this.stateFile = new StateFile(stateFolder);
        this.watches = new Watches(client);
    }

    /** Returns once the sink has the API server's claims, or the saved ones if it does not answer soon. */
    public void start() throws InterruptedException {
        Optional<StateFile.Saved> saved = stateFile.read();
        namedInFile = saved.stream()
                .flatMap(last -> last.claims().stream())
                .flatMap(claim -> claim.placement().interfacesOf(node).stream())
                .distinct()
                .toList();
        // Or the wait below would use up the time that standbys allow for a restart.
        saved.ifPresent(last -> sink.showLife(last.claims()));
        watches.add(
                Speaker.class,
                this::speakerChanged,
                speaker -> partnerChanged(speaker.getMetadata().getName(), List.of()));
        watchClaims();
        CompletableFuture<Void> synced = watches.synced();
        watches.add(
                L2Advertisement.class,
                each -> interfacesByAdvertisement.put(
                        each.getMetadata().getName(), each.getSpec().interfaces()),
                each -> interfacesByAdvertisement.remove(each.getMetadata().getName()));
        try {
            synced.get(API_PATIENCE.toMillis(), MILLISECONDS);
        } catch (TimeoutException | ExecutionException away) {
            saved.ifPresent(this::restore);
        }
        // Partners first, and only now: an answer from a node that is not known yet would pass for a conflict.
        synchronized (this) {
            delivering = true;
            partners.forEach((name, interfaces) -> sink.setPartner(name, NodeInterface.links(interfaces)));
            claims.values().forEach(known -> sink.assign(known.assignment));
        }
        routes.begin(!synced.isDone());
        var _ = synced.thenRun(this::dropRestored).thenRun(routes::caughtUp);
        unreported.start();
        unsaved.start();
    }

    private void watchClaims() {
        AudienceMerge<AddressClaim> merge = new AudienceMerge<>(this::claimChanged, this::claimDeleted);
        watches.add(
                AddressClaim.class,
                client.resources(AddressClaim.class).withoutLabel(Audience.LIMITED),
                merge.common::changed,
                merge.common::deleted);
        watches.add(
                AddressClaim.class,
                client.resources(AddressClaim.class).withLabel(Audience.labelOf(node)),
                merge.own::changed,
                merge.own::deleted);
    }

    /** Those that an advertisement names. Until the API server has answered, the saved claims tell. */
    public Set<String> namedInterfaces() {
        return Stream.concat(interfacesByAdvertisement.values().stream().flatMap(List::stream), namedInFile.stream())
                .map(String::strip)
                .collect(toSet());
    }

    private synchronized void restore(StateFile.Saved saved) {
        LOG.info(
                "The API server has not answered yet; starting from {} saved claims",
                saved.claims().size());
        saved.partners().forEach((name, interfaces) -> {
            if (partners.putIfAbsent(name, interfaces) == null) {
                partnersFromFile.add(name);
            }
        });
        saved.claims().forEach(claim -> claims.putIfAbsent(claim.address(), new Known(claim, null, null)));
    }

    private synchronized void dropRestored() {
        List.copyOf(partnersFromFile).forEach(name -> partnerChanged(name, List.of()));
        claims.values().stream()
                .filter(known -> known.version == null)
                .forEach(known -> forget(known.assignment.address()));
        unsaved.add(stateFile);
    }

    private void speakerChanged(Speaker speaker) {
        partnerChanged(speaker.getMetadata().getName(), speaker.getStatus().interfaces());
        if (speaker.getMetadata().getName().equals(node)) {
            routes.setOrders(speaker.orders());
        }
    }

    private void claimDeleted(AddressClaim claim) {
        Ip address = Ip.fromResourceName(claim.getMetadata().getName());
        forget(address);
        routes.setRoutes(address, null);
    }

    private synchronized void partnerChanged(String name, List<NodeInterface> interfaces) {
        partnersFromFile.remove(name);
        if (!interfaces.equals(interfaces.isEmpty() ? partners.remove(name) : partners.put(name, interfaces))
                && delivering) {
            sink.setPartner(name, NodeInterface.links(interfaces));
            unsaved.add(stateFile);
        }
    }

    private synchronized void claimChanged(AddressClaim claim) {
        ObjectMeta meta = claim.getMetadata();
        Ip address = Ip.fromResourceName(meta.getName());
        Known before = claims.get(address);
        if (claim.getStatus() == null) {
            burst.noteArrival();
        }
        if (before != null && before.uid != null && !before.uid.equals(meta.getUid())) {
            forget(address);
        }
        ClaimSpec spec = claim.getSpec();
        ClaimRoutes bgp = spec.bgp();
        routes.setRoutes(
                address,
                bgp == null
                        ? null
                        : new RoutedAddress(address, bgp, spec.placement().announcers(claim.getStatus())));
        Assignment assignment = new Assignment(
                address, spec.placement(), spec.conflictCheck(), claim.getStatus(), bgp != null && !bgp.layer2());
        if (assignment.involves(node) || reports.containsKey(address)) {
            claims.put(address, new Known(assignment, meta.getUid(), meta.getResourceVersion()));
        } else if (claims.remove(address) == null) {
            return;
        }
        if (delivering) {
            sink.assign(assignment);
        }
        unreported.add(address);
        unsaved.add(stateFile);
    }

    private synchronized void forget(Ip address) {
        if (claims.remove(address) != null) {
            sink.unassign(address);
            unsaved.add(stateFile);
        }
    }

    /** Does not block. */
    public void report(Ip address, @Nullable ClaimStatus status) {
        if (status == null) {
            reports.remove(address);
        } else {
            reports.put(address, status);
            burst.noteArrival();
            unreported.add(address);
        }
        unsaved.add(stateFile);
    }

    private void writeReport(Ip address) {
        Known known = claims.get(address);
        ClaimStatus report = reports.get(address);
        if (known == null || known.version == null || report == null || !known.assignment.isUpdatedBy(report)) {
            return;
        }
        // Only a conflict check has a Service waiting for it.
        if (!known.assignment.conflictCheck() || known.assignment.status() != null) {
            burst.giveWay(unreported.size());
        }
        ClaimStatus stored = known.assignment.status();
        StatusCondition condition = StatusCondition.of(
                report.describe("Announced", address.toString()),
                stored == null ? List.of() : stored.conditions(),
                Instant.now());
        AddressClaim claim = new AddressClaim();
        claim.getMetadata().setName(address.resourceName());
        claim.getMetadata().setResourceVersion(known.version);
        claim.setStatus(report.withConditions(List.of(condition)));
        // A write that loses is followed by the winner's watch event, which brings the address here again.
        Writes.unlessStale(() -> client.resource(claim).updateStatus());
    }

    private void save(StateFile file) {
        List<Assignment> latest = claims.values().stream()
                .map(known -> known.assignment.with(reports.get(known.assignment.address())))
                .toList();
        file.write(new StateFile.Saved(latest, Map.copyOf(partners)));
    }

    @Override
    public void close() {
        watches.close();
        unreported.close();
        unsaved.close();
    }
}
