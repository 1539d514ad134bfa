package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.ReturnPath;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Dmz;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.link.LinkScanner;
import io.fairlead.speaker.link.RoutingReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WayBackTest extends LabTest {
    private final Host node = lab.node("node1");

    private String explain() {
        return new Laptop(lab.client).run("explain", "web").orThrow("explain");
    }

    private static boolean answers(Host client, Ip address) {
        return !cluster.fetch(client, address, 80, "/").isEmpty();
    }

    @Test
    void thePrintedCommandLetsAClientBehindTheSecondNetworksRouterIn() {
        try (Dmz dmz = new Dmz(lab, true)) {
            Host far = dmz.addRouterFor(node);
            node.sh("echo 1 > /proc/sys/net/ipv4/conf/dmz0/rp_filter");
            awaitDescribed("flspeaker", "node1", "fd00:19:40::11/64", "Strict");
            create(Manifests.advertisement("node1"));
            create(Manifests.pool("p", "198.19.40.200/31", "fd00:19:40::200/127"));
            lab.pods.start("web", "web", lab.node("node3"));
            lab.pods.start("near", "near", node);
            Service local = dualStack(Manifests.service("local"));
            local.getSpec().setSelector(Map.of("app", "near"));
            local.getSpec().setExternalTrafficPolicy("Local");
            create(local);
            create(dualStack(Manifests.service("web")));
            cluster.awaitReason("local", Names.ANNOUNCED, Reason.AnnouncedToSubnetOnly);
            String condition = cluster.awaitReason("web", Names.ANNOUNCED, Reason.AnnouncedToSubnetOnly);
            List<Ip> addresses = Stream.of("web", "local")
                    .flatMap(name -> cluster.addresses(name).stream())
                    .toList();
            addresses.forEach(address -> Cluster.eventually().until(() -> answers(dmz.visitor, address)));
            assertThat(addresses.stream().gather(Gatherers.mapConcurrent(4, address -> answers(far, address))))
                    .containsExactly(false, false, false, false);

            String report = explain();
            assertThat(List.of(condition, report.replaceAll("\\s+", " ")))
                    .allSatisfy(
                            told -> assertThat(told).contains("On node node1, rp_filter drops", "leave through eth0"));
            assertThat(report).contains("no fault found, with a warning");
            List<String> commands = report.lines()
                    .filter(line -> line.contains(" && "))
                    .map(String::strip)
                    .toList();
            assertThat(commands).hasSize(2).allMatch(condition::contains);

            commands.forEach(node::sh);

            addresses.forEach(address -> Cluster.eventually().until(() -> answers(far, address)));
            assertThat(addresses).allMatch(address -> answers(dmz.visitor, address));
            Cluster.eventually()
                    .until(
                            () -> cluster.awaitReason("web", Names.ANNOUNCED, Reason.Announced),
                            message -> !message.contains("On node"));
            assertThat(explain()).doesNotContain("Warning", "On node");
            assertThat(api.resources(Speaker.class)
                            .withName("node1")
                            .require()
                            .getStatus()
                            .interfaces())
                    .filteredOn(NodeInterface::defaultRoute)
                    .extracting(NodeInterface::name)
                    .containsExactly("eth0");
        } finally {
            node.sh("""
                    for family in 4 6; do ip -$family rule flush table 64255; done
                    for family in ip ip6; do nft "add table $family fairlead64255; delete table $family fairlead64255"; done
                    """);
        }
    }

    /** Returns the way back from the link named second, on a machine whose default routes lead through eth0. */
    private static List<String> seen(Host host, String change, Function<ReturnPath, Object> part) {
        host.sh(change);
        Link second = new Link("second", new Mac(2), List.of(), false, List.of());
        var scanned = new LinkScanner.Scanned(second, "", true, Set.of());
        return host.call(() -> new RoutingReader().returnPaths(List.of(scanned))).stream()
                .map(path -> path.family() + " " + part.apply(path))
                .toList();
    }

    @Test
    void aSpeakerReadsTheWayBackAsTheKernelHasIt() {
        Host host = lab.lan.addHost("twohomed", 77);
        try {
            assertThat(seen(host, """
                    ip link add second up type veth peer name other
                    ip link set other up
                    cd /proc/sys/net/ipv4/conf; echo 1 > all/rp_filter; echo 0 > second/rp_filter
                    """, path -> List.of(path.repliesThrough(), path.filter())))
                    .containsExactly("IPv4 [[eth0], Strict]", "IPv6 [[eth0], None]");
            assertThat(seen(host, "ip route add 198.18.0.0/16 dev second metric 9", ReturnPath::hasRoutes))
                    .contains("IPv4 false");
            assertThat(seen(host, """
                    ip address add 192.0.2.2/24 dev second
                    ip route add default via 192.0.2.1 metric 9
                    ip -6 route add default via fe80::1 dev second metric 2000
                    """, path -> path.repliesThrough() + " " + path.router()))
                    .containsExactly("IPv4 [eth0] 192.0.2.1", "IPv6 [eth0] fe80::1");
            assertThat(seen(
                            host,
                            """
                    ip route add default via 192.0.2.1 table 64250
                    ip rule add from 192.0.2.0/24 lookup 64250
                    ip rule add oif second lookup 64250
                    ip rule add fwmark 1 lookup 64250 priority 40000
                    """,
                            path -> List.of(
                                    path.repliesThrough(), path.routedSources(), path.routesMarked(), path.table())))
                    .containsExactly("IPv4 [[eth0], [192.0.2.0/24], false, 64250]", "IPv6 [[eth0], [], false, 64255]");
            assertThat(seen(host, "ip rule add fwmark 1 lookup 64250", ReturnPath::routesMarked))
                    .containsExactly("IPv4 true", "IPv6 false");
            assertThat(seen(host, """
                    ip route replace default nexthop via 198.18.0.1 nexthop via 192.0.2.1
                    ip -6 route replace unreachable default metric 1
                    """, ReturnPath::repliesThrough)).containsExactly("IPv4 [eth0, second]");
            assertThat(seen(host, """
                    ip route add default dev other table 51820
                    ip rule add not fwmark 51820 lookup 51820
                    ip rule add lookup main suppress_prefixlength 0
                    """, ReturnPath::repliesThrough)).containsExactly("IPv4 [other]");
        } finally {
            lab.lan.remove(host);
        }
    }
}
