package io.fairlead.e2e.chaos;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Rounds of faults from a seed, while Services and pods come and go. After each round all must soon work again. */
public final class Chaos {
    /** kube-proxy's own watch can take this long to get over a cut. */
    private static final Duration RECOVERY = Duration.ofSeconds(90);

    private static final int SERVICES = 6;

    private final Lab lab;
    private final Random random;
    private final Consumer<String> log;
    private final Deque<String> pods = new ArrayDeque<>();
    private int started;

    public Chaos(Lab lab, long seed, Consumer<String> log) {
        this.lab = lab;
        this.random = new Random(seed);
        this.log = withTime(log);
    }

    static Consumer<String> withTime(Consumer<String> log) {
        return line -> log.accept("%tT %s".formatted(LocalTime.now(ZoneOffset.UTC), line));
    }

    /** Takes --harmless, a seed and the minutes, all optional. */
    public static void main(String[] args) {
        Io.exitOnFailure();
        List<String> numbers = new ArrayList<>(List.of(args));
        boolean harmless = numbers.remove("--harmless");
        if (numbers.size() > 2 || numbers.stream().anyMatch(arg -> !arg.matches("[0-9]{1,9}"))) {
            System.err.println("Usage: ./dev chaos [--harmless] [SEED [MINUTES]], both whole numbers.");
            System.exit(2);
        }
        long seed = numbers.isEmpty() ? new Random().nextInt(1_000_000) : Long.parseLong(numbers.getFirst());
        Duration time = Duration.ofMinutes(numbers.size() > 1 ? Long.parseLong(numbers.getLast()) : 10);
        Collection<String> broken;
        try (Lab lab = new Lab(step -> System.out.println("==> " + step))) {
            lab.fairlead.installChart();
            lab.fairlead.start();
            System.out.println("==> Seed " + seed);
            broken = harmless
                    ? new HarmlessRun(lab, seed, System.out::println).run(time).harm()
                    : new Chaos(lab, seed, System.out::println).run(time);
        }
        System.out.println(
                broken.isEmpty()
                        ? "Every promise held."
                        : broken.size() + " broken. The logs are in e2e/target/lab-logs.");
        System.exit(broken.isEmpty() ? 0 : 1);
    }

    /** Returns the broken promises. The last round is finished, so it takes somewhat longer than it is told. */
    public Set<String> run(Duration time) {
        Instant end = Instant.now().plus(time);
        lab.api
                .resource(Manifests.pool("chaos", "198.18.15.1-198.18.15.8", "fd00:18::f:1-fd00:18::f:8"))
                .create();
        startPod();
        try (Router router = new Router(lab, Router.Make.BIRD);
                Observer observer = new Observer(lab, router, log)) {
            route(router);
            IntStream.range(0, SERVICES).forEach(this::toggleService);
            do {
                recover(observer);
                try {
                    round(observer, router);
                } finally {
                    log.accept("All faults end");
                    Fault.endAll(lab, router);
                }
            } while (Instant.now().isBefore(end));
            recover(observer);
            log.accept("Checks of a dark address, by what told of it: " + observer.darkSpellsByWitness);
            return observer.broken;
        }
    }

    /** The first half of the routed range has ECMP, and the second SingleNode. */
    private void route(Router router) {
        router.start(router.proposedConfiguration(Router.IPV4.toString(), "--addresses=" + Observer.ROUTED));
        lab.applyFile(Lab.CHECKOUT.resolve("examples/bgp/rack.yaml"));
        lab.apply("""
            apiVersion: fairlead.io/v1beta1
            kind: IPAddressPool
            metadata: {name: routed}
            spec: {addresses: [203.0.113.1-203.0.113.9]}
            ---
            apiVersion: fairlead.io/v1beta1
            kind: IPAddressPool
            metadata: {name: single}
            spec: {addresses: [203.0.113.129-203.0.113.139]}
            ---
            apiVersion: fairlead.io/v1beta1
            kind: BGPAdvertisement
            metadata: {name: single}
            spec: {ipAddressPools: [single], mode: SingleNode}
            """);
    }

    private void round(Observer observer, Router router) {
        for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
            Fault fault = anyOf(List.of(Fault.values()));
            Host node = anyOf(lab.nodes);
            log.accept(fault + " on " + node.name());
            fault.begin(lab, router, node);
            watch(observer, random.nextInt(3));
            if (random.nextBoolean()) {
                toggleService(random.nextInt(SERVICES));
            } else {
                startPod();
                lab.pods.stop(pods.removeFirst());
            }
        }
        watch(observer, random.nextBoolean() ? 5 : Observer.DARK.toSeconds() + 8);
    }

    private static void watch(Observer observer, long seconds) {
        Instant end = Instant.now().plusSeconds(seconds);
        while (Instant.now().isBefore(end)) {
            observer.look();
            Io.pause(Duration.ofMillis(300));
        }
    }

    private void recover(Observer observer) {
        Instant start = Instant.now();
        while (!observer.look()) {
            if (start.plus(RECOVERY).isBefore(Instant.now())) {
                observer.note("Not everything works again:\n"
                        + lab.kubectlHere("get", "services,flclaims,flspeakers,flpeers"));
                return;
            }
        }
        log.accept("Everything works after "
                + Duration.between(start, Instant.now()).toSeconds() + " s");
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void startPod() {
        Host node = anyOf(lab.nodes);
        pods.add("web" + ++started);
        log.accept("Pod " + pods.getLast() + " starts on " + node.name());
        lab.pods.start(pods.getLast(), "web", node);
    }

    /** The first is dual-stack, the second has the policy Local, and the last two are advertised by BGP. */
    private void toggleService(int number) {
        Service service = Manifests.service("chaos" + number);
        service.getSpec().setIpFamilyPolicy(number == 0 ? "RequireDualStack" : "SingleStack");
        service.getSpec().setExternalTrafficPolicy(number == 1 ? "Local" : "Cluster");
        service.getMetadata()
                .getAnnotations()
                .put(Names.POOL, number == 4 ? "routed" : number == 5 ? "single" : "chaos");
        boolean existed = !lab.api.resource(service).delete().isEmpty();
        if (!existed || random.nextBoolean()) {
            lab.api.resource(service).create();
        }
        log.accept("Service chaos" + number + (existed ? " is deleted, and may be made again" : " is made"));
    }
}
