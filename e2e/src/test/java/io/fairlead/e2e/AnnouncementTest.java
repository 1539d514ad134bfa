package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AnnouncementTest extends LabTest {
    private final Sniffer sniffer = new Sniffer(lab.client);

    @BeforeEach
    void createPool() {
        create(Manifests.pool("p", "198.18.1.1-198.18.1.9", "fd00:18::1:1-fd00:18::1:9"));
    }

    @AfterEach
    void closeSniffer() {
        sniffer.close();
    }

    private static Service local(Service service) {
        service.getSpec().setExternalTrafficPolicy("Local");
        return service;
    }

    private void awaitAnnouncementFrom(Ip address, Host node) {
        Mac mac = node.mac();
        Cluster.eventually()
                .until(() -> sniffer.claims(address).stream()
                        .anyMatch(heard -> heard.frame().kind() == Frame.Kind.ANNOUNCE
                                && heard.frame().from().equals(mac)));
    }

    @Test
    void aQuestionWithAPriorityTagIsAnsweredAndOneOfAnotherVlanIsNot() {
        create(dualStack(Manifests.service("web")));
        cluster.awaitAnnounced("web");
        assertThat(cluster.addresses("web")).hasSize(2).allSatisfy(address -> {
            List<Mac> holder = List.of(cluster.holder(address).mac());
            Cluster.eventually().until(() -> sniffer.whoHas(address, tagged(address, 0xa000)), holder::equals);
            assertThat(sniffer.whoHas(address, tagged(address, 20))).isEmpty();
        });
    }

    private byte[] tagged(Ip address, int priorityAndVlan) {
        byte[] plain = sniffer.question(address);
        return ByteBuffer.allocate(plain.length + 4)
                .put(plain, 0, 12)
                .putShort((short) 0x8100)
                .putShort((short) priorityAndVlan)
                .put(plain, 12, plain.length - 12)
                .array();
    }

    @Test
    void standardToolsAcceptTheFrames() {
        Path capture = Lab.WORK.resolve("frames.pcap");
        Daemon tshark = lab.client
                .start(
                        "tshark",
                        Map.of(),
                        List.of(
                                "dumpcap",
                                "-i",
                                "eth0",
                                "-f",
                                "arp or (icmp6 and ip6[40] > 134)",
                                "-w",
                                capture.toString()))
                .awaitLog("File: ");
        Ip ipv4 = serve(dualStack(Manifests.service("web")), lab.node("node1"));
        Ip ipv6 = cluster.addresses("web").getLast();
        String mac4 = cluster.holder(ipv4).mac().toString();
        String mac6 = cluster.holder(ipv6).mac().toString();
        assertThat(lab.client.run("arping", "-c", "1", "-I", "eth0", ipv4.toString()))
                .contains(mac4);
        assertThat(lab.client.run("arping", "-c", "1", "-0", "-t", mac4, "-I", "eth0", ipv4.toString()))
                .as("a unicast probe from 0.0.0.0")
                .contains(mac4);
        assertThat(lab.client.run("ndisc6", "-1", ipv6.toString(), "eth0")).containsIgnoringCase(mac6);
        lab.client.sh("echo 1 > /proc/sys/net/ipv6/conf/eth0/accept_dad; ip address add " + ipv6 + "/64 dev eth0");
        try {
            Cluster.eventually()
                    .alias("duplicate address detection")
                    .until(() -> lab.client.run("ip", "address").contains("dadfailed"));
        } finally {
            lab.client.sh("ip address delete " + ipv6 + "/64 dev eth0");
        }
        Io.pause(Duration.ofSeconds(1));
        tshark.stop();

        Function<String, String> matching =
                filter -> lab.client.sh("tshark -r " + capture + " -Y '" + filter + "' 2>/dev/null");
        assertThat(matching.apply("_ws.malformed || icmpv6.checksum.status == 0 || _ws.expert.severity == error"))
                .isEmpty();
        assertThat(matching.apply(
                        "arp.isgratuitous && arp.src.proto_ipv4 == %s && arp.src.hw_mac == %s && (arp.opcode == 1 || arp.dst.hw_mac == %2$s)"
                                .formatted(ipv4, mac4)))
                .contains("Announcement", "Reply");
        assertThat(matching.apply("icmpv6.nd.na.target_address == %s && ipv6.hlim == 255 && icmpv6.nd.na.flag.r == 0"
                        .formatted(ipv6)))
                .contains("ff02::1", "(ovr) is at " + mac6, "(sol, ovr) is at " + mac6);
        assertThat(cluster.holder(ipv4).run("ip", "-details", "address", "show", "eth0"))
                .contains("promiscuity 0")
                .doesNotContain(ipv4 + "/");
    }

    @Test
    void ipv6WorksWhereUnjoinedGroupsAreFilteredAndForUnicastProbes() {
        Host.CONTROL.sh("""
                ip link set lan type bridge mcast_query_response_interval 10 mcast_snooping 1 mcast_querier 1
                for port in node1 node2 node3; do bridge link set dev $port mcast_flood off; done
                """);
        try {
            create(dualStack(Manifests.service("web")));
            cluster.awaitAnnounced("web");
            Ip address = cluster.addresses("web").getLast();
            awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address));
            String mac = cluster.holder(address).mac().toString();
            // PROBE makes the client's kernel send what it sends every half minute: a solicitation to the address
            // itself.
            lab.client.sh("ip neighbour replace %s lladdr %s nud probe dev eth0".formatted(address, mac));
            Cluster.eventually()
                    .until(() -> lab.client
                            .run("ip", "neighbour", "show", address.toString())
                            .contains("REACHABLE"));
        } finally {
            Host.CONTROL.sh("""
                    ip link set lan type bridge mcast_querier 0 mcast_snooping 0
                    for port in node1 node2 node3; do bridge link set dev $port mcast_flood on; done
                    """);
        }
    }

    @Test
    void aSharedLocalAddressHasOneHolderFollowsItsPodAndShowsTheClient() {
        Host b = lab.node("node2");
        Host c = lab.node("node3");
        lab.pods.start("on-b", "web", b);
        for (int port = 0; port < 2; port++) {
            Service service = local(annotated(port == 0 ? "tcp" : "udp", Names.SHARING_KEY, "k"));
            service.getSpec().setPorts(List.of(service.getSpec().getPorts().get(port)));
            create(service);
        }
        Ip address = cluster.awaitAnnounced("tcp");
        assertThat(cluster.awaitAnnounced("udp")).isEqualTo(address);
        awaitOnlyAnswerFrom(sniffer, address, b);
        Cluster.eventually()
                .until(
                        () -> cluster.fetch(address, 80, "/client"),
                        lab.client.ipv4().toString()::equals);

        lab.pods.stop("on-b");
        cluster.awaitReason("tcp", Names.ANNOUNCED, Reason.NoLocalEndpoints);
        awaitOnlyAnswerFrom(sniffer, address);
        sniffer.clear();
        lab.pods.start("on-c", "web", c);
        awaitAnnouncementFrom(address, c);
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("on-c");
        assertThat(sniffer.claims(address))
                .extracting(heard -> heard.frame().from())
                .containsOnly(c.mac());
    }

    @Test
    void theOnlyNodeAnnouncesDespiteTheExcludeLabel() {
        lab.kubectl("delete", "node", "node2", "node3");
        lab.kubectl("label", "node", "node1", Names.EXCLUDE_NODE_LABEL + "=");
        try {
            create(Manifests.service("web"));
            awaitDescribed("service", "web", "Normal Announced ");
            awaitOnlyAnswerFrom(sniffer, cluster.addresses("web").getFirst(), lab.node("node1"));
        } finally {
            lab.kubectl("label", "node", "node1", Names.EXCLUDE_NODE_LABEL + "-");
            lab.nodes.subList(1, 3).forEach(lab::register);
        }
    }

    @Test
    void ofTwoInterfacesOnOneLanOneAnswersAndAnAdvertisementChoosesWhich() {
        Host node = lab.node("node1");
        L2Advertisement advertisement = create(Manifests.advertisement("node1"));
        Ip address = serve(Manifests.service("web"), node);
        Host.CONTROL.sh(
                "ip link add twin type veth peer name eth1 address 02:00:00:00:01:01 netns node1; ip link set twin master lan up");
        try {
            node.sh("ip address add 198.18.0.21/16 dev eth1 noprefixroute; ip link set eth1 up");
            Cluster.eventually()
                    .until(
                            () -> api.resources(Speaker.class)
                                    .withName("node1")
                                    .require()
                                    .getStatus()
                                    .summary()
                                    .interfaces(),
                            "eth0,eth1"::equals);
            assertThat(sniffer.whoHas(address)).isSubsetOf(node.mac()).hasSizeLessThan(2);
            awaitOnlyAnswerFrom(sniffer, address, node);

            api.resource(advertisement)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"interfaces\":[\"eth1\"]}}");
            awaitDescribed("service", "web", "on interface eth1");
            Cluster.eventually().until(() -> sniffer.whoHas(address), List.of(Mac.parse("02:00:00:00:01:01"))::equals);
            api.resource(advertisement)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"interfaces\":[\"eth7\"]}}");
            cluster.awaitReason("web", Names.ANNOUNCED, Reason.NoEligibleNode);
        } finally {
            Host.CONTROL.sh("ip link delete twin");
            Stream.concat(Stream.of(Host.CONTROL), lab.nodes.stream())
                    .forEach(host -> host.run("ip", "neighbour", "flush", "all"));
        }
    }

    @Test
    void aLinkThatFlapsChangesItsMacOrIsMadeAnewIsAnnouncedOnAgain() {
        Host node = lab.node("node1");
        create(Manifests.advertisement("node1"));
        create(Manifests.service("web"));
        Ip address = cluster.awaitAnnounced("web");
        Daemon speaker = lab.fairlead.speaker(node);
        String mac = node.mac().toString();
        List<Runnable> changes = List.of(
                () -> node.sh("ip link set eth0 down; ip link set eth0 up"),
                () -> node.sh("ip link set eth0 address 02:00:00:00:01:02"),
                () -> {
                    Host.CONTROL.sh("ip link delete node1");
                    lab.lan.plugIn(node);
                    node.sh("ip link set eth0 address " + mac);
                });
        for (Runnable change : changes) {
            int logged = speaker.log().length();
            change.run();
            sniffer.clear();
            lab.lan.configure(node);
            lab.pods.route(node);
            Stream.concat(Stream.of(Host.CONTROL), lab.nodes.stream())
                    .forEach(host -> host.run("ip", "neighbour", "flush", "all"));
            Cluster.eventually().until(() -> speaker.log().substring(logged).contains("answering on eth0"));
            awaitAnnouncementFrom(address, node);
            awaitOnlyAnswerFrom(sniffer, address, node);
        }
    }

    @Test
    void aPoolCanAssignWithoutAnnouncing() {
        create(Manifests.service("web"));
        Ip address = cluster.awaitAnnounced("web");
        patchPool("p", "{'spec':{'announce':false}}");
        cluster.awaitReason("web", Names.ANNOUNCED, Reason.AnnouncementOff);
        awaitOnlyAnswerFrom(sniffer, address);
        assertThat(cluster.addresses("web")).containsExactly(address);
    }
}
