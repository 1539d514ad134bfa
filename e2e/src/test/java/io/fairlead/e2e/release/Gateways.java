package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The BGP router and the DHCP server that a release's routed and leased addresses need. */
final class Gateways implements AutoCloseable {
    /** Each is the name of a Service, its pool and its BGPAdvertisement. */
    static final List<String> ROUTED = List.of("ecmp", "single-node");

    static final String LEASED = "leased";
    private static final String MANIFESTS = "written/routed-and-leased.yaml";

    final Router router;
    private final DhcpServer server;
    private final Lab lab;
    private final Cluster cluster;

    private Gateways(Lab lab, Release release) {
        this.lab = lab;
        cluster = new Cluster(lab);
        router = new Router(lab, Router.Make.BIRD);
        router.start(router.proposedConfiguration(Router.IPV4.toString(), "--addresses=203.0.113.0/24"));
        server = new DhcpServer(lab, DhcpServer.Make.DNSMASQ, 60).times(3, 600).start();
        lab.applyFile(release.file(MANIFESTS));
    }

    /** Starts them and applies the manifests, unless the release had neither BGP nor DHCP. */
    static Optional<Gateways> of(Lab lab, Release release) {
        return release.has(MANIFESTS) ? Optional.of(new Gateways(lab, release)) : Optional.empty();
    }

    void awaitServed() {
        router.awaitBfd(lab.nodes.size());
        ROUTED.forEach(cluster::awaitAnnounced);
        cluster.awaitAnnounced(LEASED);
        assertThat(cluster.lease(LEASED).getSpec().hostname()).isEqualTo("printer");
        lab.kubectl("wait", "flpeer/router", "--for=condition=Ready", "--timeout=60s");
    }

    /** Leaves the routed addresses one path, and returns them once they work. */
    List<Ip> routeOnlyThrough(Host node) {
        String selector = "{\"spec\": {\"nodeSelectors\": [{\"matchLabels\": {\"kubernetes.io/hostname\": \"%s\"}}]}}"
                .formatted(node.name());
        ROUTED.forEach(name -> lab.kubectl("patch", "flbgp", name, "--type=merge", "--patch=" + selector));
        awaitServed();
        List<Ip> addresses = ROUTED.stream().map(cluster::awaitAnnounced).toList();
        for (Ip address : addresses) {
            router.awaitPaths(address, node.name());
            eventually().until(() -> cluster.fetch(router.visitor, address, 80, "/"), "web"::equals);
        }
        return addresses;
    }

    /** Waits for the next renewal, which must be of the one lease that the server ever gave. */
    void assertLeaseGoesOn(Ip address) {
        Instant since = Instant.now();
        DhcpLeaseStatus renewed = eventually()
                .alias("a renewal")
                .until(
                        () -> cluster.lease(LEASED).getStatus(),
                        now -> now.state() == DhcpLeaseStatus.State.Bound
                                && Instant.parse(now.grant().grantedAt()).isAfter(since));
        assertThat(renewed.grant().address()).isEqualTo(address.toString());
        // The answer to an INFORM is an ACK too, and may come before the lease's own.
        assertThat(server.log().substring(server.log().indexOf("DHCPACK(eth0) " + address + " ")))
                .doesNotContain("DHCPDISCOVER", "DHCPRELEASE", "DHCPDECLINE", "DHCPNAK");
    }

    @Override
    public void close() {
        server.close();
        router.close();
    }
}
