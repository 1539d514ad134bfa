package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.stream.Gatherers;
import org.junit.jupiter.api.Test;

/** It has addresses of its own, since a node's kernel remembers for a while which node held one in an earlier test. */
class PingTest extends LabTest {
    /** Counts the replies, and not the errors that a node which forwards sends beside them. */
    private static long replies(Ip address, String flags) {
        return lab.client
                .sh("ping -n %s %s || true".formatted(flags, address))
                .lines()
                .filter(line -> line.contains("bytes from " + address + ":"))
                .peek(line -> assertThat(line).doesNotContain("DUP", "BAD", "truncated"))
                .count();
    }

    private static void awaitReply(Ip address, String flags) {
        eventually().alias("a reply from " + address).until(() -> replies(address, "-c 1 -W 1 " + flags) == 1);
    }

    @Test
    void anAnnouncedAddressAnswersAtABoundedRateWhereverItIsUnlessTheChartSaysNo() {
        create(Manifests.pool("lan", "198.18.29.1-198.18.29.9", "fd00:18::29:1"));
        Ip ipv4 = serveFromNode1(dualStack(Manifests.service("web")));
        List<Ip> addresses = cluster.addresses("web");
        Host holder = lab.node("node1");
        for (Ip address : addresses) {
            awaitReply(address, "-s 0");
            awaitReply(address, "-s 1451 -p a5");
        }

        // For longer than the node's kernel takes to give up on an address that it cannot resolve.
        assertThat(addresses.stream()
                        .gather(Gatherers.mapConcurrent(
                                2, address -> lab.client.run("ping", "-n", "-c8", "-i0.5", address.toString()))))
                .allSatisfy(output -> assertThat(output)
                        .contains("8 received, 0% packet loss")
                        .doesNotContain("nreachable", "exceeded"));
        String rule = "PREROUTING -p icmp --icmp-type echo-request -d 198.18.29.0/28 -j DROP";
        holder.sh("iptables -t raw -I " + rule);
        try {
            assertThat(lab.client.run("ping", "-c3", "-i0.2", ipv4.toString()))
                    .as("with the manual's firewall rule")
                    .contains("3 received, 0% packet loss")
                    .doesNotContain("From ");
        } finally {
            holder.sh("iptables -t raw -D " + rule);
        }

        long start = System.nanoTime();
        long answered = replies(ipv4, "-c 1500 -i 0.0002 -W 1 -l 3");
        assertThat(answered)
                .isBetween(1L, Duration.ofNanos(System.nanoTime() - start).toMillis() / 2);
        assertThat(cluster.holder(ipv4)).isEqualTo(holder);

        lab.client.sh("ip neighbour replace 198.18.29.9 dev eth0 nud reachable lladdr " + holder.mac());
        assertThat(replies(Ip.parse("198.18.29.9"), "-c 1 -W 1"))
                .as("for an address of nobody's")
                .isZero();

        lab.fairlead.installChart("--set=speaker.answerPing=false");
        try {
            lab.fairlead.speaker(holder).stop();
            lab.fairlead.start();
            try (Sniffer sniffer = new Sniffer(lab.client)) {
                addresses.forEach(address -> awaitOnlyAnswerFrom(sniffer, address, holder));
            }
            assertThat(addresses).allMatch(address -> replies(address, "-c 1 -W 1") == 0);
            lab.lan.cut(holder);
            addresses.forEach(address -> awaitReply(address, ""));
        } finally {
            lab.fairlead.installChart("--reset-values");
            lab.fairlead.speaker(holder).kill();
        }
    }
}
