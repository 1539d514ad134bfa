package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.OutageMeter;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** How long a routed flow is dark when its node is cut off, and whether BFD ever fails without cause. */
record BgpFailoverBench(Lab lab, Scorecard card) {
    private static final int RUNS = 10;
    private static final String POOL = "--addresses=203.0.113.0/24";
    private static final Ip OF_BIRD = Ip.parse("203.0.113.200");

    /** node1 and node2 advertise; the pod is on node3, which is never cut. */
    void outage() {
        lab.fairlead.installChart("--set=speaker.failoverTime=120ms");
        Cluster cluster = new Cluster(lab);
        lab.pods.start("web", "web", lab.node("node3"));
        List<Host> pair = lab.nodes.subList(0, 2);
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            String[] withBfd = {Router.IPV4.toString(), POOL, "--bfd-interval=50"};
            router.start(router.proposedConfiguration(withBfd));
            Baselines.serveByHand(lab, "bird", OF_BIRD);
            List<Daemon> birds = pair.stream()
                    .map(node -> router.peerWithBirdOn(node, Stream.of(OF_BIRD), 50))
                    .toList();
            double bird = medianOutage(router, OF_BIRD, () -> awaitBoth(router, OF_BIRD));
            birds.forEach(Daemon::stop);

            lab.fairlead.start();
            router.startAsProposed(withBfd);
            lab.kubectlHere("patch", "flpeer/router", "--type=merge", "--patch", """
                    {"spec": {"nodeSelectors": [{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "NotIn", "values": ["node3"]}]}]}}""");
            lab.api.resource(Manifests.service("web")).create();
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitProxies(address, "web");
            card.atMostTimes(
                    "outage under ECMP with BFD at 3 x 50 ms, median",
                    medianOutage(router, address, () -> awaitBoth(router, address)),
                    "ms",
                    "BIRD",
                    bird,
                    1.2);

            router.stop();
            lab.kubectlHere("patch", "flpeer/router", "--type=merge", "--patch={\"spec\": {\"bfdProfile\": null}}");
            router.start(router.proposedConfiguration(Router.IPV4.toString(), POOL, "--bfd-interval=0"));
            lab.kubectlHere("patch", "flbgp/router", "--type=merge", "--patch={\"spec\": {\"mode\": \"SingleNode\"}}");
            lab.api.resource(Manifests.advertisement("node1", "node2")).create();
            Runnable guarded = () -> {
                cluster.awaitGuarded(address, 1);
                router.awaitPaths(address, cluster.holder(address).name());
                // A session that was cut retransmits ever more slowly.
                Cluster.eventually()
                        .until(() -> pair.stream()
                                .allMatch(node -> node.run("ss", "-Htn", "dport", "=", "179")
                                        .matches("ESTAB +0 +0 (?s).*")));
            };
            card.atMostTimes(
                    "outage under SingleNode with no BFD, median",
                    medianOutage(router, address, guarded),
                    "ms",
                    "BIRD with BFD",
                    bird,
                    1.5);
        }
    }

    private static void awaitBoth(Router router, Ip address) {
        router.awaitPaths(address, "node1", "node2");
        router.awaitBfd(2);
    }

    private double medianOutage(Router router, Ip address, Runnable awaitReady) {
        Random phase = new Random(1);
        List<Double> outages = new ArrayList<>();
        awaitReady.run();
        try (OutageMeter meter = new OutageMeter(router.visitor, address)) {
            for (int run = 0; run < RUNS; run++) {
                Io.pause(Duration.ofSeconds(1));
                awaitReady.run();
                // The node that tracks the flow anew is the one that carries it.
                lab.nodes.forEach(node -> node.attempt("conntrack", "--delete", "--orig-dst", address.toString()));
                Io.pause(Duration.ofMillis(1000 + phase.nextInt(100)));
                Host victim = lab.nodes.stream()
                        .filter(node -> node.run("conntrack", "--dump", "--orig-dst", address.toString())
                                .contains("dport=80 "))
                        .findFirst()
                        .orElseThrow();
                outages.add(meter.measure(() -> lab.lan.cut(victim)).toNanos() / 1e6);
                lab.lan.reconnect(victim);
            }
        }
        return Scorecard.median(outages);
    }

    void steadiness() {
        lab.fairlead.start();
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            router.startAsProposed(Router.IPV4.toString(), POOL, "--bfd-interval=100");
            router.awaitBfd(lab.nodes.size());
            Baselines.keepEveryCoreBusy(Duration.ofMinutes(10));
            card.atMost(
                    "sessions that failed in 10 minutes at 3 x 100 ms with every core busy",
                    sessionsLost(lab, router),
                    "failures",
                    0);
        }
    }

    /** Each speaker logs its first session, and every later one. */
    static double sessionsLost(Lab lab, Router router) {
        router.awaitBfd(lab.nodes.size());
        return (double) lab.nodes.stream()
                        .flatMap(node -> lab.fairlead.speaker(node).log().lines())
                        .filter(line -> line.contains("the session with"))
                        .count()
                - lab.nodes.size();
    }
}
