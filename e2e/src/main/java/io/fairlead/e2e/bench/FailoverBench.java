package io.fairlead.e2e.bench;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.OutageMeter;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;

/** How long an address is dark when its node is cut off, and whether it ever moves without cause. */
final class FailoverBench {
    private static final int RUNS = 10;
    private static final int SLOW_RUNS = 5;

    private final Lab lab;
    private final Cluster cluster;
    private final Scorecard card;
    private final Random phase = new Random(1);

    FailoverBench(Lab lab, Scorecard card) {
        this.lab = lab;
        this.cluster = new Cluster(lab);
        this.card = card;
    }

    /** Each with its defaults. */
    void outage() {
        double vrrp = keepalivedOutage("", SLOW_RUNS);
        outages(SLOW_RUNS, (what, ms) -> {
            card.atMostTimes(what, ms, "ms", "keepalived", vrrp, 0.5);
            card.atMost(what + ", by itself", ms, "ms", 1500);
        });
    }

    void quickOutage() {
        double vrrp = keepalivedOutage("priority 200\nadvert_int 0.1", RUNS);
        lab.fairlead.installChart("--set=speaker.failoverTime=120ms");
        outages(RUNS, (what, ms) -> card.atMostTimes(what, ms, "ms", "keepalived", vrrp, 0.33));
    }

    /** node1 and node2 take turns to hold the address; the pod is on node3, which is never cut. */
    private double keepalivedOutage(String settings, int runs) {
        lab.pods.start("web", "web", lab.node("node3"));
        try (Keepalived keepalived = new Keepalived(lab, lab.nodes.subList(0, 2), settings)) {
            return medianOutage(Keepalived.ADDRESS, keepalived::awaitMaster, runs);
        }
    }

    private Ip serveFromTwoNodes() {
        lab.fairlead.start();
        lab.api.resource(Manifests.advertisement("node1", "node2")).create();
        lab.api.resource(Manifests.pool("bench", "198.18.1.1")).create();
        lab.api.resource(Manifests.service("web")).create();
        Ip address = cluster.awaitAnnounced("web");
        cluster.awaitProxies(address, "web");
        cluster.awaitGuarded(address, 1);
        return address;
    }

    private void outages(int runs, ObjDoubleConsumer<String> figure) {
        Ip address = serveFromTwoNodes();
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            Supplier<Host> holder = () -> holder(sniffer, address);
            figure.accept("outage, median", medianOutage(address, holder, runs));
            lab.fairlead.operator().stop();
            lab.lan.hideApiServer();
            figure.accept("the same with no operator or API server", medianOutage(address, holder, runs));
        }
    }

    /** Each shutdown ends with the node's cable pulled, as soon as its speaker has exited. */
    void shutdown() {
        lab.pods.start("web", "web", lab.node("node3"));
        try (var _ = lab.fairlead.keepSpeakerPod(lab.node("node1"));
                var _ = lab.fairlead.keepSpeakerPod(lab.node("node2"))) {
            Ip address = serveFromTwoNodes();
            measureShutdown("longest gap in a shutdown that the kubelet announces", address, lab::announceShutdown);
            measureShutdown("the same with only a SIGTERM", address, _ -> {});
            measureShutdown("the same with no API server", address, _ -> lab.lan.hideApiServer());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private void measureShutdown(String what, Ip address, Consumer<Host> first) {
        cluster.awaitProxiesHealthy();
        cluster.awaitGuarded(address, 1);
        Host leaving = cluster.holder(address);
        try (OutageMeter meter = new OutageMeter(lab.client, address)) {
            Duration gap = meter.measure(() -> {
                first.accept(leaving);
                lab.fairlead.speaker(leaving).stop();
                lab.lan.cut(leaving);
            });
            card.atMost(what, gap.toNanos() / 1e6, "ms", 100);
        }
        lab.lan.heal();
        lab.lan.reconnect(leaving);
        lab.setCondition(leaving, "Ready", true);
        lab.fairlead.start();
    }

    /** A DHCP server must be running. */
    void leasedOutage() {
        lab.pods.start("web", "web", lab.node("node3"));
        lab.api.resource(Manifests.advertisement("node1", "node2")).create();
        lab.api.resource(Manifests.pool("fixed", "198.18.1.1")).create();
        lab.api.resource(Manifests.dhcpPool("leased")).create();
        Map<String, Double> outages = new HashMap<>();
        for (String name : List.of("fixed", "leased")) {
            Service service = Manifests.service(name);
            service.getMetadata().getAnnotations().put(Names.POOL, name);
            lab.api.resource(service).create();
            Ip address = cluster.awaitAnnounced(name);
            cluster.awaitProxies(address, name);
            cluster.awaitGuarded(address, 1);
            try (Sniffer sniffer = new Sniffer(lab.client)) {
                outages.put(name, medianOutage(address, () -> holder(sniffer, address), SLOW_RUNS));
            }
        }
        // Where in the interval between pings a cut falls makes two medians differ by a fifth.
        card.atMostTimes(
                "outage of a leased address, median",
                outages.getOrDefault("leased", Double.NaN),
                "ms",
                "a fixed one",
                outages.getOrDefault("fixed", Double.NaN),
                1.2);
    }

    private Host holder(Sniffer sniffer, Ip address) {
        Mac mac = Cluster.eventually()
                .until(() -> sniffer.whoHas(address), answers -> answers.size() == 1)
                .getFirst();
        return lab.nodes.stream()
                .filter(node -> node.mac().equals(mac))
                .findFirst()
                .orElseThrow();
    }

    private double medianOutage(Ip address, Supplier<Host> holder, int runs) {
        List<Double> outages = new ArrayList<>();
        try (OutageMeter meter = new OutageMeter(lab.client, address)) {
            for (int run = 0; run < runs; run++) {
                Io.pause(Duration.ofMillis(1000 + phase.nextInt(1000)));
                Host victim = holder.get();
                // Any node would forward the traffic, so the client must be made to use this one.
                lab.client.run("ip", "neighbour", "flush", "to", address.toString());
                meter.awaitReply();
                outages.add(meter.measure(() -> lab.lan.cut(victim)).toNanos() / 1e6);
                lab.lan.reconnect(victim);
            }
        }
        return Scorecard.median(outages);
    }

    void manyAddresses() {
        lab.stopProxies();
        lab.fairlead.installChart("--set=speaker.failoverTime=120ms");
        lab.fairlead.start();
        L2Advertisement onlyNode1 =
                lab.api.resource(Manifests.advertisement("node1")).create();
        lab.api.resource(Manifests.uncheckedPool("bench", "198.18.16.0/20")).create();
        try (Crowd crowd = new Crowd(lab)) {
            crowd.awaitServedMs(crowd.create(1000, Family.IPv4), 0);
        }
        lab.api.resource(onlyNode1).delete();
        Io.pause(Duration.ofSeconds(1));
        Crowd.awaitIdle(lab.fairlead.operator());
        Host victim = lab.node("node1");
        Mac old = victim.mac();
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            long cut = System.nanoTime();
            lab.lan.cut(victim);
            Io.pause(Duration.ofSeconds(5));
            Map<Ip, Long> first = sniffer.all().stream()
                    .filter(heard -> heard.frame().kind() == Frame.Kind.ANNOUNCE
                            && !heard.frame().from().equals(old))
                    .collect(toMap(heard -> heard.frame().subject(), Sniffer.Heard::atNanos, Math::min));
            double lastMs =
                    first.size() < 1000 ? Double.POSITIVE_INFINITY : (Collections.max(first.values()) - cut) / 1e6;
            card.atMost("cut to the last of 1,000 addresses announced again", lastMs, "ms", 1000);
        }
        lab.lan.reconnect(victim);
    }

    void steadiness() {
        lab.stopProxies();
        lab.fairlead.installChart("--set=speaker.failoverTime=120ms");
        lab.fairlead.start();
        lab.api
                .resource(Manifests.pool("bench", "198.18.1.0/24", "fd00:18::1:0/112"))
                .create();
        try (Crowd crowd = new Crowd(lab)) {
            crowd.awaitServedMs(crowd.create(6, Family.IPv4), 0);
            crowd.awaitServedMs(crowd.create(6, Family.IPv6), 0);
        }
        cluster.claims()
                .forEach(claim -> cluster.awaitGuarded(Ip.parse(claim.getSpec().address()), 2));
        lab.lan.losePackets(5);
        Baselines.keepEveryCoreBusy(Duration.ofMinutes(10));
        long takeovers = lab.nodes.stream()
                .flatMap(node -> lab.fairlead.speaker(node).log().lines())
                .filter(line -> line.contains("taking over") || line.contains("leaving it to"))
                .count();
        card.atMost("takeovers in 10 minutes with every core busy and 5 % loss", (double) takeovers, "moves", 0);
    }
}
