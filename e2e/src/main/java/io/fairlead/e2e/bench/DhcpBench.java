package io.fairlead.e2e.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventSource;
import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Family;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How soon a Service has a leased address, beside busybox's udhcpc, and whether a lease slows a failover. */
record DhcpBench(Lab lab, Scorecard card) {
    private static final int RUNS = 9;
    private static final int WARM_UP = 3;
    private static final String LOG_TIME = "yyyy-MM-dd HH:mm:ss.SSS";
    private static final DateTimeFormatter LOG_TIME_FORMAT = DateTimeFormatter.ofPattern(LOG_TIME);

    void run() {
        lab.stopProxies();
        lab.fairlead.start();
        for (DhcpServer.Make make : DhcpServer.Make.values()) {
            try (DhcpServer _ = new DhcpServer(lab, make, 60).start()) {
                firstLease(make);
                new Cluster(lab).clear();
            }
        }
        try (DhcpServer _ = new DhcpServer(lab, DhcpServer.Make.KEA, 60).start();
                Crowd crowd = new Crowd(lab)) {
            List<String> names = crowd.create(100, Family.IPv4);
            Crowd.awaitIdle(lab.fairlead.operator());
            long start = System.nanoTime();
            lab.api
                    .resource(Manifests.pool(
                            "bench", PoolSpec.fromLan(new DhcpSettings(null, null, 100, null), List.of())))
                    .create();
            card.note("100 waiting Services leased from Kea", crowd.awaitServedMs(names, start), "ms");
            new Cluster(lab).clear();
            lab.startProxies("iptables");
            new FailoverBench(lab, card).leasedOutage();
        }
    }

    /** As many leases as a pool may hold. Kea logs a line for each DISCOVER and each REQUEST that it answers. */
    void thousand() {
        int count = DhcpSettings.MOST_LEASES;
        lab.stopProxies();
        lab.fairlead.start();
        try (DhcpServer server = new DhcpServer(lab, DhcpServer.Make.KEA, 60)
                        .range("198.18.5.1-198.18.9.254")
                        .start();
                Crowd crowd = new Crowd(lab)) {
            lab.api
                    .resource(Manifests.pool(
                            "bench", PoolSpec.fromLan(new DhcpSettings(null, null, count, null), List.of())))
                    .create();
            long start = System.nanoTime();
            double servedMs = crowd.awaitServedMs(crowd.create(count, Family.IPv4), start);
            card.note("1,000 Services leased from Kea", servedMs / 1000, "s");
            List<LocalDateTime> answered = server.log()
                    .lines()
                    .filter(line -> line.contains("DHCP4_LEASE_ADVERT ") || line.contains("DHCP4_LEASE_ALLOC "))
                    .map(line -> LocalDateTime.parse(line.substring(0, LOG_TIME.length()), LOG_TIME_FORMAT))
                    .toList();
            if (answered.size() < 2 * count) {
                throw new IllegalStateException("Kea's log has only " + answered.size() + " answers");
            }
            card.atMost("Requests repeated, by Kea's log", answered.size() - 2.0 * count, "", 0);
            card.atMost("Most requests in one second", mostInASecond(answered), "", 9);
            countWarnings();
        }
    }

    /** Nothing is wrong, so Fairlead must name no fault. The API server warns of its own affairs too. */
    private void countWarnings() {
        List<Event> warnings = lab.api
                .v1()
                .events()
                .inNamespace("default")
                .withField("type", "Warning")
                .withField("involvedObject.kind", "Service")
                .list()
                .getItems();
        warnings.stream()
                .collect(groupingBy(event -> event.getReason() + " from " + authorOf(event), counting()))
                .forEach((kind, count) -> card.note("Warnings " + kind, count.doubleValue(), ""));
        card.atMost(
                "Fairlead's warnings on the Services",
                (double) warnings.stream()
                        .filter(event -> authorOf(event).contains("fairlead"))
                        .count(),
                "",
                0);
    }

    private static String authorOf(Event event) {
        return Optional.ofNullable(event.getSource())
                .map(EventSource::getComponent)
                .orElseGet(() -> String.valueOf(event.getReportingComponent()));
    }

    private static double mostInASecond(List<LocalDateTime> times) {
        return times.stream()
                .mapToDouble(first -> (double) times.stream()
                        .filter(time -> !time.isBefore(first) && time.isBefore(first.plusSeconds(1)))
                        .count())
                .max()
                .orElseThrow();
    }

    /** Each client is new to the server, which then takes its time to see that the address is free. */
    private void firstLease(DhcpServer.Make make) {
        lab.api.resource(Manifests.dhcpPool("bench")).create();
        Host laptop = lab.lan.addHost("laptop", 99);
        List<Double> stock = new ArrayList<>();
        List<Double> ours = new ArrayList<>();
        try (Crowd crowd = new Crowd(lab)) {
            for (int run = 0; run < WARM_UP + RUNS; run++) {
                laptop.run("ip", "link", "set", "eth0", "address", "02:00:00:00:99:%02x".formatted(run));
                long start = System.nanoTime();
                laptop.run("busybox", "udhcpc", "-f", "-q", "-n", "-T", "5", "-i", "eth0", "-s", "/bin/true");
                stock.add((System.nanoTime() - start) / 1e6);
                pause(make);
                start = System.nanoTime();
                ours.add(crowd.awaitServedMs(crowd.create(1, Family.IPv4), start));
                pause(make);
            }
        } finally {
            lab.lan.remove(laptop);
        }
        double baseline = Scorecard.median(stock.subList(WARM_UP, stock.size()));
        card.note(make + ", udhcpc's first lease", baseline, "ms");
        card.atMost(
                make + ", creation to EXTERNAL-IP beyond that",
                Scorecard.median(ours.subList(WARM_UP, ours.size())) - baseline,
                "ms",
                700);
    }

    /** dnsmasq stops checking addresses while it spends most of its time on that. */
    private static void pause(DhcpServer.Make make) {
        Io.pause(Duration.ofMillis(make == DhcpServer.Make.DNSMASQ ? 3000 : 300));
    }
}
