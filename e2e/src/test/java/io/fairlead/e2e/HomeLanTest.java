package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Radvd;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The story of examples/home-lan. */
class HomeLanTest extends LabTest {
    private static String init(String... flags) {
        return lab.fairlead.init(flags).orThrow("init");
    }

    private static void awaitName(String name, Ip address) {
        eventually()
                .alias(name)
                .until(
                        () -> lab.client
                                .attempt("busybox", "nslookup", "-type=a", name, "198.18.0.60")
                                .output(),
                        said -> said.contains("Address: " + address + "\n"));
    }

    private static void awaitAddresses(String service, Ip ipv4, String... ipv6) {
        List<Ip> wanted =
                Stream.concat(Stream.of(ipv4), Stream.of(ipv6).map(Ip::parse)).toList();
        eventually().until(() -> cluster.addresses(service), wanted::equals);
        wanted.forEach(address -> cluster.awaitPage(address, 80));
    }

    @Test
    void servicesGetLeasesAndNamesAndFollowTheProvidersPrefix() {
        try (DhcpServer _ = new DhcpServer(lab, DhcpServer.Make.DNSMASQ, 60).start("no-ping");
                Radvd router = new Radvd(lab);
                Sniffer sniffer = new Sniffer(lab.client)) {
            router.advertise("2001:db8:a::/64");
            eventually()
                    .until(
                            HomeLanTest::init,
                            said -> said.contains("DHCP server at 198.18.0.60")
                                    && said.contains("fairlead init --dhcp"));
            eventually().until(() -> init("--dhcp"), said -> said.contains("dhcp: {}") && said.contains("::100-::1ff"));
            assertThat(api.resources(DHCPLease.class).list().getItems()).isEmpty();

            lab.applyFile(Lab.CHECKOUT.resolve("examples/home-lan/home.yaml"));
            Ip photos = eventually()
                    .until(() -> cluster.addresses("photos"), both -> both.size() == 2)
                    .getFirst();
            awaitAddresses("photos", photos, "2001:db8:a::100");
            awaitName("photos.lan", photos);
            lab.kubectl("annotate", "service", "photos", Names.HOSTNAME + "-");
            awaitName("photos-default.lan", photos);

            router.advertise("2001:db8:b::/64", "2001:db8:a::/64");
            awaitAddresses("photos", photos, "2001:db8:b::100", "2001:db8:a::100");
            // A router that restarts says nothing of the prefix that it had.
            router.advertise("2001:db8:1::/64");
            awaitAddresses("photos", photos, "2001:db8:1::100");
            awaitOnlyAnswerFrom(sniffer, Ip.parse("2001:db8:a::100"));
        }
    }

    /** The nodes get a /128 in it, as they would from DHCPv6, and keep those that they have. */
    private static void providerGives(Radvd router, String prefix, String... expected) {
        router.advertiseOnLinkOnly(prefix + "/64");
        for (int node = 0; node < lab.nodes.size(); node++) {
            lab.nodes.get(node).sh("ip address replace %s1%d/128 dev eth0 nodad".formatted(prefix, node));
        }
        eventually()
                .until(
                        () -> cluster.addresses("web"),
                        Stream.of(expected).map(Ip::parse).toList()::equals);
    }

    @Test
    void nodesWithOnlyDhcpv6AddressesFollowAPrefixThatComesBack() {
        try (Radvd router = new Radvd(lab)) {
            create(Manifests.pool("home", PoolSpec.fromLan(null, List.of("::200-::2ff"))));
            create(Manifests.bareService("web", Family.IPv6));
            providerGives(router, "2001:db8:a::", "2001:db8:a::200");
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.Announced))
                    .doesNotContain("outside");
            providerGives(router, "2001:db8:b::", "2001:db8:b::200", "2001:db8:a::200");
            providerGives(router, "2001:db8:a::", "2001:db8:a::200", "2001:db8:b::200");
        }
    }

    @Test
    void aLeasedAddressCanBeWishedForSharedAndBalanced() {
        try (DhcpServer _ = new DhcpServer(lab, DhcpServer.Make.DNSMASQ, 60).start("no-ping")) {
            init("--dhcp", "--apply");
            Service web = annotated("web", Names.ADDRESSES, "198.18.5.77");
            web.getMetadata().getAnnotations().put(Names.SHARING_KEY, "both");
            assertThat(serve(web, lab.node("node2"))).isEqualTo(Ip.parse("198.18.5.77"));

            Service other = annotated("other", Names.SHARING_KEY, "both");
            other.getSpec().getPorts().forEach(port -> port.setPort(81));
            create(other);
            Ip shared = cluster.awaitAnnounced("other");
            assertThat(shared).isEqualTo(Ip.parse("198.18.5.77"));
            deleteService("web");
            assertThat(cluster.awaitPage(shared, 81)).isEqualTo("web");

            try (Balancers balancers = new Balancers(lab)) {
                lab.kubectl("annotate", "service", "other", "fairlead.io/balance=round-robin");
                balancers.startOn(lab.nodes.subList(0, 1));
                cluster.awaitReason("other", Names.BALANCED, Reason.Balanced);
                assertThat(cluster.awaitPage(shared, 81)).isEqualTo("web");
            }
            assertThat(api.resources(DHCPLease.class).list().getItems())
                    .singleElement()
                    .matches(lease -> lease.getStatus().state() == DhcpLeaseStatus.State.Bound);
        }
    }
}
