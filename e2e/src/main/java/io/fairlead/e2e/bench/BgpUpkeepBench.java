package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.OutageMeter;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What edits, restarts and reboots do to flows under ECMP with BFD, as {@code init} sets it up. */
record BgpUpkeepBench(Lab lab, Scorecard card, Router.Make make) {
    /** With this many, node1 carries one in more than 99 runs of 100. */
    private static final int FLOWS = 12;

    /** A flow sends every 5 ms, and the lab's own processes hold replies up for less than this. */
    private static final Duration LOST = Duration.ofMillis(250);

    void run() {
        lab.fairlead.start();
        Cluster cluster = new Cluster(lab);
        lab.pods.start("web", "web", lab.node("node3"));
        try (Router router = new Router(lab, make)) {
            router.startAsProposed(Router.IPV4.toString(), "--addresses=203.0.113.0/24");
            lab.api.resource(Manifests.service("web")).create();
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitProxies(address, "web");
            awaitAll(router, address);

            disturb("while BFD's interval and the hold time are edited", router, address, this::editTimers);
            disturb("while the router restarts gracefully", router, address, router::restartGracefully);
            reboot(router, address);

            Host node = lab.node("node1");
            card.atMost(
                    "longest gap when a node dies while its speaker is being replaced",
                    longestMs(gaps(router, address, () -> {
                        lab.fairlead.speaker(node).stop();
                        lab.lan.cut(node);
                    })),
                    "ms",
                    20_000);
            lab.lan.reconnect(node);
        }
    }

    private static void awaitAll(Router router, Ip address) {
        router.awaitBfd(3);
        router.awaitPaths(address, "node1", "node2", "node3");
    }

    private void editTimers() {
        lab.kubectlHere("patch", "flbfd/router", "--type=merge", "--patch={\"spec\": {\"transmitInterval\": 320}}");
        lab.kubectlHere("patch", "flpeer/router", "--type=merge", "--patch={\"spec\": {\"holdTime\": \"60s\"}}");
    }

    private void disturb(String when, Router router, Ip address, Runnable event) {
        List<Socket> open = Stream.generate(() -> router.visitor.call(() -> new Socket(address.toInetAddress(), 80)))
                .limit(FLOWS)
                .toList();
        try {
            List<Duration> gaps = gaps(router, address, () -> {
                event.run();
                for (int second = 0; second < 20; second++) {
                    Io.pause(Duration.ofSeconds(1));
                    open.forEach(BgpTrafficBench::podBehind);
                }
                awaitAll(router, address);
            });
            long broken = open.stream()
                    .filter(socket -> BgpTrafficBench.podBehind(socket).isEmpty())
                    .count();
            card.atMost("flows lost " + when, lost(gaps) + broken, "flows", 0);
        } finally {
            open.forEach(socket -> Io.run(socket::close));
        }
    }

    /** The cable is pulled as soon as the speaker has exited. Afterwards the speaker is up 9 s before kube-proxy. */
    private void reboot(Router router, Ip address) {
        Host node = lab.node("node1");
        card.atMost(
                "longest gap when a node shuts down in good order",
                longestMs(gaps(
                        router,
                        address,
                        () -> Io.run(() -> {
                            try (var _ = lab.fairlead.keepSpeakerPod(node)) {
                                lab.fairlead.speaker(node).stop();
                                lab.lan.cut(node);
                            }
                        }))),
                "ms",
                1000);

        lab.killProxy(node);
        node.sh("iptables -t nat -F; conntrack --flush");
        card.atMost(
                "flows lost while it boots",
                lost(gaps(router, address, () -> {
                    lab.lan.reconnect(node);
                    lab.fairlead.start();
                    Io.pause(Duration.ofSeconds(9));
                    lab.startProxy(node);
                    awaitAll(router, address);
                    Io.pause(Duration.ofSeconds(2));
                })),
                "flows",
                0);
    }

    /** The longest silence of each UDP flow, from the event until it flows again. */
    private static List<Duration> gaps(Router router, Ip address, Runnable event) {
        List<OutageMeter> meters = Stream.generate(() -> new OutageMeter(router.visitor, address))
                .limit(FLOWS)
                .toList();
        try {
            event.run();
            return meters.stream().map(OutageMeter::longestGap).toList();
        } finally {
            meters.forEach(OutageMeter::close);
        }
    }

    private static double lost(List<Duration> gaps) {
        return (double) gaps.stream().filter(gap -> gap.compareTo(LOST) > 0).count();
    }

    private static double longestMs(List<Duration> gaps) {
        return (double) gaps.stream().mapToLong(Duration::toMillis).max().orElseThrow();
    }
}
