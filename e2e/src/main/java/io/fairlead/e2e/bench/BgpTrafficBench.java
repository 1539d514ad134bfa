package io.fairlead.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Behind FRR: how evenly flows reach pods that are unevenly placed, and what a restart of the speakers does to them. */
record BgpTrafficBench(Lab lab, Scorecard card) {
    private static final int FLOWS = 6_000;
    private static final List<String> NODE_OF_EACH_POD = List.of("node1", "node2", "node3", "node3", "node3", "node3");

    void run() {
        lab.fairlead.start();
        try (Router router = new Router(lab, Router.Make.FRR)) {
            router.startAsProposed(Router.IPV4.toString(), "--addresses=203.0.113.0/24");
            IntStream.range(0, NODE_OF_EACH_POD.size())
                    .forEach(pod -> lab.pods.start("web" + pod, "web", lab.node(NODE_OF_EACH_POD.get(pod))));
            Service service = Manifests.service("web");
            service.getSpec().setExternalTrafficPolicy("Local");
            lab.api.resource(service).create();
            Ip address = new Cluster(lab).awaitAnnounced("web");
            router.awaitPaths(address, "node1", "node2", "node3");
            router.awaitBfd(3);
            Io.pause(Duration.ofSeconds(3));
            shares(router, address);
            restarts(router, address);
        }
    }

    private void shares(Router router, Ip address) {
        Map<String, Integer> flowsByPod = new TreeMap<>();
        lab.pods.names().forEach(pod -> flowsByPod.put(pod, 0));
        router.visitor.call(() -> {
            for (int flow = 0; flow < FLOWS; flow++) {
                try (Socket socket = new Socket(address.toInetAddress(), 80)) {
                    flowsByPod.merge(podBehind(socket).orElseThrow(), 1, Integer::sum);
                }
            }
            return flowsByPod;
        });
        double even = (double) FLOWS / flowsByPod.size();
        card.atMost(
                "largest distance of a pod's share from even, with pods spread 1/1/4",
                flowsByPod.values().stream()
                        .mapToDouble(flows -> 100 * Math.abs(flows - even) / even)
                        .max()
                        .orElseThrow(),
                "%",
                20);
    }

    private void restarts(Router router, Ip address) {
        List<Socket> open = Stream.generate(() -> router.visitor.call(() -> new Socket(address.toInetAddress(), 80)))
                .limit(60)
                .toList();
        try (Daemon changes = router.monitor()) {
            long broken = 0;
            for (Host node : lab.nodes) {
                lab.fairlead.speaker(node).stop();
                broken = Math.max(
                        broken,
                        open.stream()
                                .filter(socket -> podBehind(socket).isEmpty())
                                .count());
                lab.fairlead.launchSpeaker(node).awaitLog("BFD: the path to");
                router.awaitBfd(3);
                broken = Math.max(
                        broken,
                        open.stream()
                                .filter(socket -> podBehind(socket).isEmpty())
                                .count());
            }
            long withdrawals = changes.log()
                    .lines()
                    .filter(line -> line.contains(address + " ")
                            && (line.startsWith("Deleted") || line.split("nexthop", -1).length != 4))
                    .count();
            card.atMost("paths withdrawn while every speaker restarts in turn", (double) withdrawals, "paths", 0);
            card.atMost("connections broken meanwhile, of 60", (double) broken, "connections", 0);
        } finally {
            open.forEach(socket -> Io.run(socket::close));
        }
    }

    /** Empty if the connection is broken. */
    static Optional<String> podBehind(Socket socket) {
        try {
            socket.setSoTimeout(2_000);
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: web\r\n\r\n".getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                    .lines()
                    .filter(line -> line.startsWith("web"))
                    .findFirst();
        } catch (IOException | UncheckedIOException broken) {
            return Optional.empty();
        }
    }
}
