package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.migration.ClaimMigration;
import io.fairlead.cluster.migration.ReportMigration;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Questions about what Fairlead has done in the lab's cluster. Services are in the default namespace. */
public record Cluster(Lab lab) {
    /** ./dev node allows more, for an emulated guest. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("lab.patienceSeconds", 60));

    public static ConditionFactory eventually() {
        return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(PATIENCE.dividedBy(1200));
    }

    public Service service(String name) {
        return lab.api.services().inNamespace("default").withName(name).require();
    }

    public List<Ip> addresses(String service) {
        return Services.ingress(service(service)).stream()
                .flatMap(each -> Ip.tryParse(each.getIp()).stream())
                .toList();
    }

    /** Waits for the condition to have this reason, and returns its message. */
    public String awaitReason(String service, String type, Reason reason) {
        return eventually()
                .alias(service + " " + type + " " + reason)
                .until(
                        () -> Services.condition(service(service), type)
                                .map(each -> each.getReason() + ": " + each.getMessage())
                                .orElse("none"),
                        said -> said.startsWith(reason + ": "))
                .substring(reason.name().length() + 2);
    }

    /** Waits until the Service's addresses are announced, and returns the first. */
    public Ip awaitAnnounced(String service) {
        awaitReason(service, Names.ANNOUNCED, Reason.Announced);
        return addresses(service).getFirst();
    }

    public AddressClaim claim(Ip address) {
        return lab.api
                .resources(AddressClaim.class)
                .withName(address.resourceName())
                .require();
    }

    /** Without the reservations. */
    public List<AddressClaim> claims() {
        return lab.api.resources(AddressClaim.class).list().getItems().stream()
                .filter(claim -> !ClaimMigration.specOf(
                                claim.getSpec(), claim.getMetadata().getAnnotations())
                        .reserved())
                .toList();
    }

    public DHCPLease lease(String service) {
        return lab.api.resources(DHCPLease.class).withName("default." + service).require();
    }

    public Placement placement(Ip address) {
        return claim(address).getSpec().placement();
    }

    public Host holder(Ip address) {
        return lab.node(requireNonNull(placement(address).holder()));
    }

    /** Waits until the address has this many standbys, and they and its holder all hear each other. */
    public void awaitGuarded(Ip address, int standbys) {
        eventually().alias(address + " to be guarded").until(() -> {
            AddressClaim claim = claim(address);
            List<String> nodes = claim.getSpec().placement().candidates();
            return nodes.size() == standbys + 1
                    && claim.getStatus() != null
                    && claim.getStatus().term() == claim.getSpec().placement().term()
                    && nodes.stream()
                            .allMatch(node -> nodes.stream()
                                    .allMatch(other ->
                                            other.equals(node) || sees(node, other, SpeakerStatus.PeerState.Up)));
        });
    }

    /** A speaker that was cut off may be slow to renew its Lease, and its node loses addresses if it stays out of touch. */
    public void awaitSpeakersInTouch() {
        List<String> leases = lab.nodes.stream()
                .map(node -> Speaker.LEASE_PREFIX + node.name())
                .toList();
        eventually()
                .alias("every speaker to have renewed its Lease in time")
                .until(() -> lab.api.leases().inNamespace(Names.DEFAULT_NAMESPACE).list().getItems().stream()
                        .filter(lease -> leases.contains(lease.getMetadata().getName()))
                        .allMatch(lease -> lease.getSpec()
                                .getRenewTime()
                                .toInstant()
                                .plusMillis(lab.fairlead.timers().renewalMs() + 1_000)
                                .isAfter(Instant.now())));
    }

    /** Waits for the speaker's next renewal, which is the operator's proof that its node has heard of every change so far. */
    public void awaitRenewalBy(Host node) {
        var lease = lab.api.leases().inNamespace(Names.DEFAULT_NAMESPACE).withName(Speaker.LEASE_PREFIX + node.name());
        var renewed = lease.require().getSpec().getRenewTime();
        eventually().until(() -> lease.require().getSpec().getRenewTime().isAfter(renewed));
    }

    /** Waits until no speaker doubts its node's kube-proxy, as each does for a while after that restarts. A stopped speaker's word does not count. */
    public void awaitProxiesHealthy() {
        eventually()
                .alias("every kube-proxy to be healthy")
                .until(() -> Stream.concat(
                                lab.api.resources(Speaker.class).list().getItems().stream()
                                        .flatMap(speaker -> Stream.ofNullable(
                                                speaker.getStatus().report())),
                                lab.api.leases().inNamespace(Names.DEFAULT_NAMESPACE).list().getItems().stream()
                                        .flatMap(lease ->
                                                ReportMigration.reportIn(
                                                        lease.getMetadata().getAnnotations())
                                                        .stream()))
                        .allMatch(report -> report.serviceProxy() == NodeReport.ServiceProxy.Healthy
                                && report.departure() == NodeReport.Departure.None));
    }

    public boolean sees(String node, String other, SpeakerStatus.PeerState state) {
        return lab.api
                .resources(Speaker.class)
                .withName(node)
                .require()
                .getStatus()
                .peers()
                .contains(new SpeakerStatus.Peer(other, state));
    }

    /** The page's one line, or an empty string if the client cannot fetch it. */
    public String fetch(Ip address, int port, String path) {
        return fetch(lab.client, address, port, path);
    }

    public String fetch(Host client, Ip address, int port, String path) {
        Host.Result result = client.attempt(
                "curl", "--silent", "--fail", "--max-time", "2", "http://" + address.withPort(port) + path);
        return result.exitCode() == 0 ? result.output().strip() : "";
    }

    /** Waits until kube-proxy has caught up, and returns the page. */
    public String awaitPage(Ip address, int port) {
        return eventually()
                .alias("a page from " + address)
                .until(() -> fetch(address, port, "/"), page -> !page.isEmpty());
    }

    /** Waits until every node's kube-proxy sends the address to a pod, so that any of them can take it over. */
    public void awaitProxies(Ip address, String service) {
        String save = address.family() == Family.IPv4 ? "iptables-save" : "ip6tables-save";
        eventually()
                .alias("kube-proxy's rules for " + address)
                .until(() -> lab.nodes.stream()
                        .allMatch(node -> node.run(save, "-t", "nat")
                                .lines()
                                .anyMatch(rule ->
                                        rule.contains(" " + address + "/") && rule.contains("default/" + service))));
    }

    /** Deletes the Services, pods, pools and advertisements that a test or benchmark has made. */
    public void clear() {
        lab.api.apps().deployments().inNamespace("default").delete();
        lab.api.apps().replicaSets().inNamespace("default").delete();
        lab.pods.names().forEach(lab.pods::stop);
        lab.api.pods().inNamespace("default").withGracePeriod(0).delete();
        lab.api.services().inNamespace("default").withLabel("bare").delete();
        lab.api.services().inAnyNamespace().list().getItems().stream()
                .filter(each -> !each.getMetadata().getName().equals("kubernetes")
                        && !each.getMetadata().getNamespace().equals(Names.DEFAULT_NAMESPACE))
                .forEach(each -> lab.api.resource(each).delete());
        lab.api.resources(IPAddressPool.class).delete();
        lab.api.resources(L2Advertisement.class).delete();
        Stream.of(BGPAdvertisement.class, BGPPeer.class, BFDProfile.class, Community.class, DHCPLease.class)
                .forEach(kind -> deleteIfDefined(kind));
        lab.api.resources(AddressClaim.class).delete();
    }

    /** An earlier release's cluster lacks some kinds. */
    private void deleteIfDefined(Class<? extends HasMetadata> kind) {
        Clusters.listIfDefined(lab.api.resources(kind))
                .forEach(each -> lab.api.resource(each).delete());
    }
}
