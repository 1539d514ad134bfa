package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes that answer pings, and do not forward. */
class UnfitNodeTest extends LabTest {
    private final Host holder = lab.node("node1");

    @BeforeEach
    void createPool() {
        create(Manifests.pool("p", "198.18.1.1-198.18.1.9", "fd00:18::1:1"));
    }

    private static void replaceThePod(String old, String next) {
        lab.pods.start(next, "web", lab.node("node3"));
        lab.pods.stop(old);
    }

    private static Host.Result explain() {
        return new Laptop(lab.client).run("explain", "web");
    }

    @Test
    void anAddressLeavesADeadProxyForAFitNodeAndOtherwiseSaysWhyItCannot() {
        Ip address = serveFromNode1(Manifests.service("web"));
        lab.killProxy(holder);
        replaceThePod("web", "next");

        assertThat(cluster.awaitPage(address, 80)).isEqualTo("next");
        awaitDescribed("service", "web", "Warning LeftUnfitNode", "node1 has a service proxy that does not answer");
        for (String name : List.of("a", "b", "c")) {
            create(Manifests.bareService(name, Family.IPv4));
            assertThat(cluster.holder(cluster.awaitAnnounced(name))).isNotEqualTo(holder);
        }

        // Everywhere at once, and with rules that no longer fit.
        int term = cluster.placement(address).term();
        lab.stopProxies();
        replaceThePod("next", "last");
        assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.NodeUnfit))
                .contains("no fit node", "Start kube-proxy");
        assertThat(explain().exitCode()).isOne();
        lab.startProxies("iptables");
        cluster.awaitProxiesHealthy();
        cluster.awaitAnnounced("web");
        assertThat(cluster.placement(address).term()).isEqualTo(term);
    }

    @Test
    void anAddressLeavesANodeWhoseNetworkStaysUnavailable() {
        Ip address = serveFromNode1(Manifests.service("web"));
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            withNetworkUnavailable(holder, () -> {
                forAWhile(
                        Duration.ofMillis(timers().networkRestartMs() / 2),
                        () -> assertThat(cluster.holder(address)).isEqualTo(holder));
                awaitDescribed("service", "web", "LeftUnfitNode", "NetworkUnavailable");
                awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address));
                assertThat(cluster.placement(address).standbys()).endsWith(holder.name());
            });
        }
    }

    @Test
    void losingTheApiServerMovesAnAddressOnlyOnceItsEndpointsChange() {
        Ip address = serveFromNode1(Manifests.service("web"));
        cluster.awaitRenewalBy(holder);
        lab.lan.hideApiServerFrom(holder);
        Cluster.eventually()
                .until(() -> holder.attempt("curl", "--silent", "--fail", "127.0.0.1:7481/readyz")
                                .exitCode()
                        != 0);
        forAWhile(
                Duration.ofMillis(timers().renewalMs()),
                () -> assertThat(cluster.holder(address)).isEqualTo(holder));

        replaceThePod("web", "next");
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("next");
        awaitDescribed("service", "web", "LeftUnfitNode", "node1 lost touch with the API server");
    }

    @Test
    void explainFindsAFirewallOnTheHolderInEitherFamily() {
        serveFromNode1(dualStack(Manifests.service("web")));
        assertThat(explain().output()).contains("): healthy", "UDP ports were not tried");

        lab.lan.blockForwarding(holder, true);
        try {
            Host.Result report = explain();
            assertThat(report.exitCode()).isOne();
            assertThat(report.output().replaceAll("\\s+", " "))
                    .contains(
                            "broken: NotForwarded",
                            "Node node1 announces 198.18.1.",
                            "Node node1 announces fd00:18::1:1",
                            "FORWARD");
        } finally {
            lab.lan.blockForwarding(holder, false);
        }
    }

    @Test
    void whereIpv6IsOffNobodyAnswersNdpAndTheConditionSaysWhy() {
        create(Manifests.advertisement("node1"));
        serve(dualStack(Manifests.service("web")), lab.node("node3"));
        holder.sh("echo 1 > /proc/sys/net/ipv6/conf/eth0/disable_ipv6");
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.NoEligibleNode))
                    .contains("IPv6 is off", "node1");
            awaitOnlyAnswerFrom(sniffer, Ip.parse("fd00:18::1:1"));
            assertThat(cluster.awaitPage(cluster.addresses("web").getFirst(), 80))
                    .isEqualTo("web");
        } finally {
            holder.sh("echo 0 > /proc/sys/net/ipv6/conf/eth0/disable_ipv6");
            lab.lan.configure(holder);
            lab.pods.route(holder);
        }
        cluster.awaitAnnounced("web");
    }
}
