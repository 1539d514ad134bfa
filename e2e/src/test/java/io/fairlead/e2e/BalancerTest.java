package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.demo.BalancingDemo;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.SlowCalls;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.Shadow;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The route through real kube-proxy. Starting balancers is slow, so each test follows one Service through several steps. */
class BalancerTest extends LabTest {
    private final Balancers balancers = new Balancers(lab);
    private final SlowCalls calls = new SlowCalls();

    @BeforeEach
    void createPool() {
        create(Manifests.uncheckedPool("lan", "198.18.1.1-198.18.1.20", "fd00:18::1:1-fd00:18::1:20"));
    }

    @AfterEach
    void stopBalancers() {
        balancers.close();
    }

    private static List<String> curl(Host from, Ip address, String path) {
        return from.run("curl", "-sS", "--fail", "--max-time", "20", "http://" + address.withPort(80) + path)
                .lines()
                .toList();
    }

    private static String explain(String service) {
        return new Laptop(lab.client)
                .run("explain", service, "--wait=0")
                .output()
                .replaceAll("\\s+", " ");
    }

    private static Service httpService() {
        Service service = Manifests.service("web");
        service.getSpec().getPorts().getFirst().setAppProtocol("http");
        return service;
    }

    private static void annotate(String annotation) {
        lab.kubectl("annotate", "--overwrite", "service", "web", "fairlead.io/" + annotation);
    }

    private static void startThreePods() {
        lab.nodes.forEach(node -> lab.pods.start("web-" + node.name(), "web", node));
    }

    /** kube-proxy gives a whole connection to one pod, so only the balancer can pass this. */
    private static void awaitRequestsInTurn(Host from, Ip address) {
        Cluster.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(curl(from, address, "/[1-3]"))
                        .containsExactlyInAnyOrder("web-node1", "web-node2", "web-node3"));
    }

    private static String udpEcho(Host from, Ip address) {
        return from.call(() -> {
            try (DatagramSocket socket = new DatagramSocket()) {
                socket.connect(address.toInetAddress(), 80);
                socket.setSoTimeout(10_000);
                socket.send(new DatagramPacket("ping".getBytes(UTF_8), 4));
                DatagramPacket reply = new DatagramPacket(new byte[4], 4);
                socket.receive(reply);
                return new String(reply.getData(), UTF_8);
            }
        });
    }

    private static void switchProxies(String mode) {
        lab.stopProxies();
        lab.nodes.forEach(node ->
                node.sh("nft flush ruleset; for t in nat filter; do iptables -t $t -F; ip6tables -t $t -F; done"));
        lab.startProxies(mode);
    }

    @Test
    void theAnnotationComesAndGoesUnderNftablesToo() {
        switchProxies("nftables");
        try {
            theAnnotationComesAndGoesOnOneAddress();
        } finally {
            switchProxies("iptables");
        }
    }

    @Test
    void theAnnotationComesAndGoesOnOneAddress() {
        startThreePods();
        create(dualStack(httpService()));
        Ip address = cluster.awaitAnnounced("web");
        List<Ip> addresses = cluster.addresses("web");
        Host holder = cluster.holder(address);
        cluster.awaitPage(address, 80);
        // A try that came before kube-proxy's rules stays tracked, and would misdirect a later one from the same port.
        lab.nodes.forEach(node -> node.run("conntrack", "--flush"));
        Cluster.eventually().until(() -> !balancers.wanted());

        annotate("balance=fastest");
        awaitDescribed("service", "web", "InvalidAnnotation", "use round-robin or least-connections");
        try (Daemon traffic = lab.client.start(
                "steady-" + System.nanoTime(),
                Map.of(),
                List.of(
                        "curl",
                        "-sS",
                        "--rate",
                        "50/s",
                        "--max-time",
                        "20",
                        "-H",
                        "Connection: close",
                        "http://" + address + "/[1-9000]"))) {
            annotate("balance= Round-Robin");
            cluster.awaitReason("web", Names.BALANCED, Reason.BalancerStarting);
            balancers.startOn(lab.nodes);
            balancers.awaitRoute("web");
            int answered = traffic.log().length();
            Cluster.eventually().until(() -> traffic.log().length() > answered);
            assertThat(traffic.log()).doesNotContain("curl:");
        }
        assertThat(lab.kubectl("describe", "service", "web")).contains(address + " (Proxy)");
        Host pod = lab.pods.start("caller", "other", lab.nodes.getLast());
        for (Ip each : addresses) {
            for (Host from : List.of(lab.client, pod)) {
                awaitRequestsInTurn(from, each);
                assertThat(curl(from, each, "/forwarded-for"))
                        .containsExactly(from.address(each.family()).toString());
                assertThat(udpEcho(from, each)).isEqualTo("ping");
            }
        }
        assertThat(balancers.metric(balancers.on(holder), "pod_served", "default/web"))
                .isGreaterThan(4);

        patchService("web", "{'spec':{'sessionAffinity':'ClientIP','loadBalancerSourceRanges':[' 198.18.0.0/16']}}");
        Cluster.eventually()
                .until(() -> Set.copyOf(curl(lab.client, address, "/[1-6]")).size() == 1);
        Cluster.eventually()
                .until(() -> pod.attempt("curl", "-s", "--max-time", "1", "http://" + address)
                                .exitCode()
                        != 0);
        patchService("web", "{'spec':{'sessionAffinity':'None','loadBalancerSourceRanges':null}}");
        awaitRequestsInTurn(lab.client, address);

        annotate("balance-");
        cluster.awaitReason("web", Names.BALANCED, Reason.BalancingOff);
        Cluster.eventually().until(() -> !curl(lab.client, address, "/").isEmpty() && !balancers.wanted());
        assertThat(Set.copyOf(curl(lab.client, address, "/[1-6]"))).hasSize(1);
        assertThat(api.services()
                        .inAnyNamespace()
                        .withLabel(Shadow.CLASS)
                        .list()
                        .getItems())
                .isEmpty();
        assertThat(cluster.addresses("web")).isEqualTo(addresses);
        assertThat(cluster.holder(address)).isEqualTo(holder);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'nodeName':null} | true",
                "{'nodeName':'fairlead-balancer-not-needed'} | true",
                "{'nodeName':'node1'} | false",
                "{'affinity':{'podAntiAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':[{'weight':1,'podAffinityTerm':{'topologyKey':'a'}}]}}} | false",
                "{'nodeSelector':{'any':'label'}} | false",
                "{'hostPID':true} | false",
                "{'containers':[{'name':'balancer','image':'other'}]} | false"
            })
    void theOperatorMayOnlyStartAndStopTheBalancers(String podPatch, boolean allowed) {
        Cluster.eventually()
                .untilAsserted(() -> assertThat(Host.CONTROL
                                .attempt(
                                        "kubectl",
                                        "patch",
                                        "daemonset/fairlead-balancer",
                                        "-n",
                                        Names.DEFAULT_NAMESPACE,
                                        "--dry-run=server",
                                        "--as=system:serviceaccount:fairlead-system:fairlead-operator",
                                        "-p",
                                        ("{'spec':{'template':{'spec':" + podPatch + "}}}").replace('\'', '"'))
                                .output())
                        .contains(allowed ? "patched" : "may only start and stop the balancer's pods"));
    }

    @Test
    void theExamplesShareOutTheirCalls() throws IOException {
        Ip workers = BalancingDemo.run(lab, balancers, calls);
        assertThat(explain("worker").split(" 20% worker-", -1)).hasSize(6);

        // Calls from a pod go to any balancer, and must still meet the one limit.
        Host pod = lab.pods.start("caller", "other", lab.nodes.getLast());
        assertThat(calls.perfectRounds(pod, workers, 80, 5, 20)).isEqualTo(20);
        var five = SlowCalls.send(lab.client, workers, 80, 5);
        calls.awaitAtWork(5);
        var more = SlowCalls.send(pod, workers, 80, 6);
        Cluster.eventually()
                .until(() -> balancers.metric(balancers.on(cluster.holder(workers)), "queued", "default/worker") == 6);
        assertThat(calls.awaitAtWork(5)).hasSize(5).doesNotHaveDuplicates();
        assertThat(calls.finish(Stream.concat(five.stream(), more.stream()).toList()))
                .allMatch(response -> response.startsWith("HTTP/1.1 200"));

        lab.kubectl("apply", "-f", "examples/slow-calls/app.yaml");
        lab.pods.runPending(calls::handlerOf);
        Ip slow = balancers.awaitRoute("calls");
        Cluster.eventually()
                .ignoreExceptions()
                .until(() -> Set.copyOf(curl(lab.client, slow, "/[1-4]")).size() == 2);
        var twenty = SlowCalls.send(lab.client, slow, 80, 20);
        assertThat(calls.awaitAtWork(20).stream()
                        .collect(Collectors.groupingBy(name -> name, Collectors.counting()))
                        .values())
                .containsExactly(10L, 10L);
        calls.finish(twenty);
        assertThat(cluster.fetch(lab.nodes.getFirst().ipv4(), 32001, "/")).startsWith("calls-");
        assertThat(explain("calls"))
                .contains("32001, chosen by the user", "by least-connections", "spec.externalName has no effect");

        loseAPodMidRequest(slow);

        deleteService("calls");
        deleteService("worker");
        Cluster.eventually()
                .alias("the shadows to go, and the balancers with them")
                .until(() -> !balancers.wanted());
    }

    private void loseAPodMidRequest(Ip address) throws IOException {
        try (Socket socket = lab.client.call(() -> new Socket(address.toInetAddress(), 80))) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write("PUT /slow HTTP/1.1\r\nHost: lab\r\nContent-Length: 1\r\n\r\n".getBytes(UTF_8));
            String pod = calls.awaitAtWork(1).getFirst();
            lab.pods.host(pod).run("iptables", "-A", "INPUT", "-j", "DROP");
            socket.getOutputStream().write('x');
            assertThat(calls.finish(List.of(new SlowCalls.Call(socket))).getFirst())
                    .startsWith("HTTP/1.1 502");
            awaitDescribed("service", "calls", "cannot reach pod " + pod, "no answer on an open connection");
        }
    }

    @Test
    void trafficOutlastsNewPodsABrokenPathAndALostNode() {
        startThreePods();
        create(httpService());
        annotate("max-concurrency=50");
        Ip address = cluster.awaitAnnounced("web");
        Host holder = cluster.holder(address);
        List<Host> others =
                lab.nodes.stream().filter(node -> !node.equals(holder)).toList();
        balancers.startOn(List.of(holder, others.getLast()));
        balancers.awaitRoute("web");
        awaitRequestsInTurn(lab.client, address);
        cluster.awaitGuarded(address, 1);
        assertThat(cluster.placement(address).standbys())
                .containsExactly(others.getLast().name());

        replacePodsAndABalancerUnderLoad(address, balancers.on(holder));

        String far = "new-" + others.getFirst().name();
        lab.lan.drop("ip daddr " + lab.pods.host(far).ipv4());
        // Long enough for idle connections to the pod to expire, so that no request is sent into the void.
        Io.pause(Duration.ofSeconds(2));
        assertThat(curl(lab.client, address, "/[1-9]")).hasSize(9).doesNotContain(far);
        awaitDescribed(
                "service",
                "web",
                "PodUnreachable",
                "on node " + holder.name() + " cannot reach pod " + far,
                ") on node " + others.getFirst().name());
        lab.lan.heal();
        Cluster.eventually().until(() -> curl(lab.client, address, "/[1-3]").contains(far));

        lab.lan.hideApiServer();
        lab.lan.cut(holder);
        Cluster.eventually()
                .ignoreExceptions()
                .until(() ->
                        cluster.fetch(address, 80, "/[1-4]").lines().distinct().count() == 2);
    }

    private void replacePodsAndABalancerUnderLoad(Ip address, Balancers.Instance balancer) {
        try (Daemon wrk = lab.client.start(
                "wrk", Map.of(), List.of("wrk", "-t1", "-c4", "-d2m", "--timeout", "30s", "http://" + address))) {
            for (Host node : lab.nodes) {
                String old = "web-" + node.name();
                lab.pods.start("new-" + node.name(), "web", node);
                Cluster.eventually().until(() -> balancers.metric(balancer, "pod_served", "new-" + node.name()) > 0);
                // As with a preStop pause, the pod serves on while it terminates.
                api.pods()
                        .inNamespace("default")
                        .withName(old)
                        .withGracePeriod(60)
                        .delete();
                Cluster.eventually().until(() -> balancers.metric(balancer, "pod_reachable", old) == 0);
                lab.pods.stop(old);
            }
            balancers.startOn(List.of(balancer.node()));
            api.pods()
                    .inNamespace(Names.DEFAULT_NAMESPACE)
                    .withName(balancer.name())
                    .withGracePeriod(60)
                    .delete();
            balancer.process().stop();
            assertThat(balancer.process().log()).contains("Stopped, with 0 connections cut off");
            lab.pods.stop(balancer.name());
            assertThat(cluster.holder(address)).isEqualTo(balancer.node());
            Host.CONTROL.sh("kill -INT " + wrk.pid());
            assertThat(wrk.awaitLog("Requests/sec").log()).doesNotContain("Socket errors", "Non-2xx");
        }
    }
}
