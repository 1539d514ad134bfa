package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Dmz;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.time.Duration;
import java.util.Optional;

/** How long an address stays dark after faults that no ping shows. Each is measured once. */
record FaultBench(Lab lab, Scorecard card) {
    void run() {
        Cluster cluster = new Cluster(lab);
        lab.fairlead.start();
        cluster.awaitProxiesHealthy();
        try (Dmz dmz = new Dmz(lab, false);
                Sniffer sniffer = new Sniffer(dmz.visitor)) {
            lab.api.resource(Dmz.advertisement(Dmz.LINK)).create();
            Ip address = guarded("198.19.40.1");
            Host holder = cluster.holder(address);
            card.atMost(
                    "cut to takeover, on an interface with no address",
                    untilTaken(sniffer, address, dmz.macOf(holder), () -> dmz.cut(holder)),
                    "ms",
                    1_500);
        }
        cluster.clear();
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            Ip address = guarded("198.18.1.1");
            Host first = cluster.holder(address);
            card.atMost(
                    "NetworkUnavailable to the next holder",
                    untilTaken(
                            sniffer, address, first.mac(), () -> lab.setCondition(first, "NetworkUnavailable", true)),
                    "ms",
                    30_000);
            lab.setCondition(first, "NetworkUnavailable", false);
            cluster.awaitGuarded(address, 2);
            Host second = cluster.holder(address);
            card.atMost(
                    "kube-proxy's death, and a change of the pods, to the next holder",
                    untilTaken(sniffer, address, second.mac(), () -> {
                        lab.killProxy(second);
                        lab.pods.start("web", "web", second);
                    }),
                    "ms",
                    20_000);
            cluster.awaitGuarded(address, 2);
            // For the state files.
            Io.pause(Duration.ofSeconds(2));
            Host third = cluster.holder(address);
            lab.lan.hideApiServer();
            lab.nodes.forEach(node -> lab.fairlead.speaker(node).kill());
            lab.lan.cut(third);
            Runnable powerOn =
                    () -> lab.nodes.stream().filter(node -> !node.equals(third)).forEach(lab.fairlead::launchSpeaker);
            card.atMost(
                    "the standbys' start after a power cut to the next holder",
                    untilTaken(sniffer, address, third.mac(), powerOn),
                    "ms",
                    15_000);
            lab.lan.reconnect(third);
        }
    }

    private Ip guarded(String address) {
        lab.api.resource(Manifests.pool("bench", address)).create();
        lab.api.resource(Manifests.service("web")).create();
        new Cluster(lab).awaitGuarded(new Cluster(lab).awaitAnnounced("web"), 2);
        return Ip.parse(address);
    }

    private static double untilTaken(Sniffer sniffer, Ip address, Mac former, Runnable fault) {
        long start = System.nanoTime();
        fault.run();
        Sniffer.Heard taken = Cluster.eventually()
                .until(
                        () -> sniffer.claims(address).stream()
                                .filter(heard -> heard.atNanos() > start
                                        && !heard.frame().from().equals(former))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return (taken.atNanos() - start) / 1e6;
    }
}
