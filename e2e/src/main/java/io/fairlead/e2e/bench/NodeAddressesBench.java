package io.fairlead.e2e.bench;

import static java.util.Objects.requireNonNullElse;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.v1beta1.NodeAddressSettings;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.SimulatedNodes;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Family;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Services on the nodes' own addresses, beside those of a range. The speakers run; kube-proxy does not. */
record NodeAddressesBench(Lab lab, Scorecard card) {
    private static final int NODES = 100;
    private static final int SERVICES = 1000;

    /** The chart's limit for the operator, 512 MiB. */
    private static final int LIMIT_MB = 512;

    private void createNodePool() {
        lab.api
                .resource(Manifests.pool("bench", PoolSpec.ofNodes(NodeAddressSettings.DEFAULT)))
                .create();
    }

    void latency() {
        lab.stopProxies();
        lab.api.resource(Manifests.pool("bench", "198.18.16.0/20")).create();
        double fromARange = medianLatency();
        Benchmarks.reset(lab);
        createNodePool();
        card.atMostTimes(
                "creation to EXTERNAL-IP, median",
                medianLatency(),
                "ms",
                "a range with its conflict check",
                fromARange,
                1);
    }

    private double medianLatency() {
        lab.fairlead.start();
        List<Double> samples = new ArrayList<>();
        try (Crowd crowd = Crowd.withDistinctPorts(lab)) {
            crowd.awaitServedMs(crowd.create(50, Family.IPv4), 0);
            Crowd.awaitIdle(lab.fairlead.operator());
            for (int round = 0; round < 20; round++) {
                long start = System.nanoTime();
                samples.add(crowd.awaitServedMs(crowd.create(1, Family.IPv4), start));
                Io.pause(Duration.ofMillis(200));
            }
        }
        return Scorecard.median(samples);
    }

    void death() {
        lab.stopProxies();
        lab.fairlead.start();
        Daemon operator = lab.fairlead.operator();
        Map<String, Integer> shown = new ConcurrentHashMap<>();
        AtomicLong firstLossNanos = new AtomicLong();
        try (SimulatedNodes nodes = new SimulatedNodes(lab, NODES - lab.nodes.size());
                Crowd crowd = Crowd.withDistinctPorts(lab);
                Watches watches = new Watches(lab.api)) {
            watches.add(
                    Service.class,
                    service -> {
                        int count = Services.ingress(service).size();
                        if (count < requireNonNullElse(shown.put(Services.key(service), count), 0)) {
                            firstLossNanos.compareAndSet(0, System.nanoTime());
                        }
                    },
                    _ -> {});
            createNodePool();
            crowd.create(SERVICES, Family.IPv4);
            awaitAllShowing(NODES, shown);
            Crowd.awaitIdle(operator);

            Duration used = operator.cpuTime();
            long death = System.nanoTime();
            firstLossNanos.set(0);
            nodes.kill(nodes.names().get(NODES / 2));
            awaitAllShowing(NODES - 1, shown);
            card.note(
                    "from a node's death until the first Service drops it", (firstLossNanos.get() - death) / 1e9, "s");
            card.note("from then until the last has", (System.nanoTime() - firstLossNanos.get()) / 1e9, "s");
            card.note(
                    "the operator's processor time in all that",
                    operator.cpuTime().minus(used).toMillis() / 1000.0,
                    "s");
            card.atMost("the operator's peak by then", operator.peakResidentMb(), "MB", LIMIT_MB);
            // Or it would rewrite every Service as the nodes are deleted.
            operator.stop();
        }
    }

    private static void awaitAllShowing(int addresses, Map<String, Integer> shown) {
        await().atMost(Duration.ofMinutes(10))
                .until(() -> shown.values().stream()
                                .filter(count -> count == addresses)
                                .count()
                        == SERVICES);
    }
}
