package io.fairlead.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(7)
class TrafficTest extends InstalledTest {

    @Test
    void plainAndBalancedServicesAnswerInEveryMode() {
        keepTheBalancerForTheNextTest();
        createPool();
        create(balanced(service("balanced")));
        cluster.awaitReason("balanced", Names.BALANCED, Reason.Balanced);

        try {
            assertServedUnder("ipvs", "--proxy-mode=ipvs", "ip address show kube-ipvs0");
            assertServedUnder("strict", "--proxy-mode=ipvs --ipvs-strict-arp", "ip address show kube-ipvs0");
            assertServedUnder("nftables", "--proxy-mode=nftables", "nft list table ip kube-proxy");
        } finally {
            guest.sh("start-proxy --proxy-mode=iptables");
        }
    }

    /** Its start takes over a minute. This Service asks for it, and gets no address. */
    private static void keepTheBalancerForTheNextTest() {
        lab.apply("{apiVersion: v1, kind: Namespace, metadata: {name: keeper}}");
        Service keeper = balanced(service("keeper"));
        keeper.getMetadata().setNamespace("keeper");
        keeper.getMetadata().getAnnotations().put(Names.POOL, "none");
        api.resource(keeper).serverSideApply();
    }

    /** A new Service each time, so that the conflict check too meets the mode. */
    private static void assertServedUnder(String service, String flags, String showRules) {
        guest.sh("start-proxy " + flags);
        create(service(service));
        Ip address = awaitServed(service);
        assertThat(guest.sh(showRules)).contains(" " + address);
        assertThat(guest.sh("iptables-save -t nat")).doesNotContain("KUBE-SEP");
        forgetNeighbours();
        cluster.addresses("balanced").forEach(each -> awaitRoundRobin(each.withPort(80)));
    }

    @Test
    void fiveHundredStalledDownloadsStayWithinTheLimitAndAnotherServiceAnswers() throws IOException {
        keepTheBalancerForTheNextTest();
        createPool();
        create(balanced(service("stalled")));
        create(balanced(service("quiet")));
        api.pods()
                .inNamespace("default")
                .list()
                .getItems()
                .forEach(pod -> lab.kubectl("exec", name(pod), "--", "busybox", "truncate", "-s", "1G", "/tmp/large"));
        Stream.of("stalled", "quiet").forEach(service -> cluster.awaitReason(service, Names.BALANCED, Reason.Balanced));
        Ip address = awaitServed("stalled");
        awaitRoundRobin(address.withPort(80));
        Stream.of("operator", "speaker", "balancer")
                .forEach(role -> Confinement.printWorkingSet(guest, awaitPod(role)));

        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < 500) {
                Socket client = lab.client.call(() -> new Socket(address.toInetAddress(), 80));
                clients.add(client);
                client.setSoTimeout(120_000);
                client.getOutputStream().write("GET /large HTTP/1.1\r\nHost: lab\r\n\r\n".getBytes(UTF_8));
                assertThat(new String(client.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 200");
            }
            awaitRoundRobin(awaitServed("quiet").withPort(80));

            Confinement.assertAsTheChartSays(guest, awaitPod("balancer"), "65532", "0000000000000000");
            assertThat(clients.getFirst().getInputStream().readNBytes(8 << 20))
                    .as("the rest of the oldest download")
                    .hasSize(8 << 20);
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }
}
