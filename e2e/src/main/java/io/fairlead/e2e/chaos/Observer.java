package io.fairlead.e2e.chaos;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Looks at every address from the client's side, and notes each broken promise. */
final class Observer implements AutoCloseable {
    static final Duration DARK = Duration.ofSeconds(30);
    static final Subnet ROUTED = Subnet.parse("203.0.113.0/24");
    /** Enough to meet each of three nodes most of the time. */
    private static final int ROUTED_FLOWS = 5;
    /** Two nodes may both answer for a moment, as when a split has just healed. */
    private static final Duration DISPUTE = Duration.ofSeconds(5);

    private record Look(Service service, Ip address, boolean works, List<Mac> answerers) {}

    final Set<String> broken = new LinkedHashSet<>();
    final Map<String, Integer> darkSpellsByWitness = new TreeMap<>();

    private final Lab lab;
    private final Router router;
    private final Consumer<String> log;
    private final Sniffer sniffer;
    private final Map<Ip, Instant> darkSince = new HashMap<>();
    private final Map<Ip, Instant> disputedSince = new HashMap<>();

    Observer(Lab lab, Router router, Consumer<String> log) {
        this.router = router;
        this.lab = lab;
        this.log = log;
        sniffer = new Sniffer(lab.client);
    }

    /** Returns whether every Service has its addresses, each of which works, from one node, and says so. */
    boolean look() {
        sniffer.clear();
        List<Service> services = lab.api
                .services()
                .inNamespace("default")
                .withField("spec.type", "LoadBalancer")
                .list()
                .getItems();
        List<Look> looks = services.stream()
                .flatMap(service ->
                        Services.ingress(service).stream().map(each -> Map.entry(service, Ip.parse(each.getIp()))))
                .gather(Gatherers.mapConcurrent(
                        32,
                        each -> new Look(
                                each.getKey(),
                                each.getValue(),
                                works(each.getValue()),
                                sniffer.whoHas(each.getValue()))))
                .toList();
        Set<Ip> shown = new HashSet<>();
        for (Look look : looks) {
            if (!shown.add(look.address)) {
                note(look.address + " is shown on two Services");
            }
            if (hasLasted(
                    disputedSince, look.address, Set.copyOf(look.answerers).size() > 1, DISPUTE)) {
                note(look.address + " is answered by " + look.answerers);
            }
            if (hasLasted(darkSince, look.address, !look.works, DARK)) {
                askWhy(look);
                // It is asked again every 10 s.
                darkSince.put(look.address, Instant.now().minus(DARK).plusSeconds(10));
            }
        }
        darkSince.keySet().retainAll(shown);
        disputedSince.keySet().retainAll(shown);
        return services.stream().allMatch(Observer::saysAnnounced)
                && looks.stream()
                        .allMatch(
                                look -> look.works && look.answerers.size() == (ROUTED.contains(look.address) ? 0 : 1));
    }

    private static boolean hasLasted(Map<Ip, Instant> since, Ip address, boolean holds, Duration time) {
        Instant start = since.compute(address, (_, old) -> holds ? requireNonNullElse(old, Instant.now()) : null);
        return start != null && start.plus(time).isBefore(Instant.now());
    }

    private static boolean saysAnnounced(Service service) {
        return Services.condition(service, Names.ANNOUNCED)
                .filter(each -> each.getStatus().equals("True"))
                .isPresent();
    }

    private boolean works(Ip address) {
        return ROUTED.contains(address)
                ? IntStream.range(0, ROUTED_FLOWS).allMatch(_ -> connects(router.visitor, address))
                : connects(lab.client, address);
    }

    private static boolean connects(Host client, Ip address) {
        return client.call(() -> {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(address.toInetAddress(), 80), 700);
                return true;
            } catch (IOException dark) {
                return false;
            }
        });
    }

    private void askWhy(Look dark) {
        String name = dark.service.getMetadata().getName();
        if (!saysAnnounced(dark.service)) {
            darkSpellsByWitness.merge("its condition", 1, Integer::sum);
            return;
        }
        Host.Result report = new Laptop(Host.CONTROL).run("explain", name, "--wait=3");
        if (report.exitCode() == 1) {
            darkSpellsByWitness.merge("explain", 1, Integer::sum);
        } else if (report.output()
                .lines()
                .anyMatch(line -> line.startsWith("Warning: ") && !line.endsWith("PathsDown"))) {
            darkSpellsByWitness.merge("explain, only as a warning that it could not check", 1, Integer::sum);
            log.accept(report.output());
        } else if (!works(dark.address)) {
            note("%s of %s has been dark for 30 s, and nothing says so:%n%s"
                    .formatted(dark.address, name, report.output()));
        }
    }

    void note(String promise) {
        if (broken.add(promise)) {
            log.accept("BROKEN: " + promise);
        }
    }

    @Override
    public void close() {
        sniffer.close();
    }
}
