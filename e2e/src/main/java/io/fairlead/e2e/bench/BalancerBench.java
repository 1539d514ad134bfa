package io.fairlead.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import java.io.EOFException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The balancer against HAProxy. Both run in the same pod, with the same threads, in front of the same two pods, and
 * take turns under the same load.
 */
final class BalancerBench {
    private static final int ROUNDS = 5;
    private static final int SECONDS_A_ROUND = 3;
    private static final int CONNECTIONS = 10_000;
    private static final Map<String, Integer> HAPROXY_PORTS = Map.of("tcp", 9001, "http", 9002);

    private record Load(double perSecond, double p99Ms) {}

    private final Lab lab;
    private final Scorecard card;
    private final Host node;

    BalancerBench(Lab lab, Scorecard card) {
        this.lab = lab;
        this.card = card;
        node = lab.nodes.getFirst();
    }

    void run() {
        lab.fairlead.start();
        List<Host> pods = List.of(lab.pods.start("web-a", "web", node), lab.pods.start("web-b", "web", node));
        List<Daemon> daemons = new ArrayList<>();
        try (Balancers balancers = new Balancers(lab)) {
            pods.forEach(
                    pod -> daemons.add(
                            haproxy(
                                    pod,
                                    1,
                                    "frontend pod\n mode http\n bind :9000\n http-request return status 200 content-type text/plain string hello\n")));
            lab.api.resource(Manifests.uncheckedPool("bench", "198.18.1.1/32")).create();
            lab.api.resource(service()).create();
            Balancers.Instance balancer = balancers.startOn(List.of(node)).getFirst();
            balancers.awaitRoute("web");
            Map<String, Integer> ports = lab
                    .api
                    .services()
                    .inNamespace(Names.DEFAULT_NAMESPACE)
                    .withLabel(Shadow.CLASS)
                    .list()
                    .getItems()
                    .getFirst()
                    .getSpec()
                    .getPorts()
                    .stream()
                    .collect(Collectors.toMap(
                            ServicePort::getName, port -> port.getTargetPort().getIntVal()));
            daemons.add(haproxy(
                    balancer.host(),
                    Runtime.getRuntime().availableProcessors(),
                    rival("tcp", pods) + rival("http", pods)));
            card.note("resident memory before any traffic", balancer.process().residentMb(), "MB");
            for (String mode : List.of("tcp", "http")) {
                warmUp(balancer.host(), requireNonNull(ports.get(mode)));
            }
            for (String mode : List.of("tcp", "http")) {
                compare(mode, balancer.host(), requireNonNull(ports.get(mode)));
            }
            for (String mode : List.of("http", "tcp")) {
                holdConnections(mode, balancers, balancer, requireNonNull(ports.get(mode)));
            }
        } finally {
            daemons.forEach(Daemon::kill);
        }
    }

    private static Service service() {
        return Manifests.service("web")
                .edit()
                .editMetadata()
                .addToAnnotations(BalanceOptions.BALANCE, "round-robin")
                .endMetadata()
                .editSpec()
                .withPorts(
                        new ServicePortBuilder()
                                .withName("tcp")
                                .withPort(81)
                                .withNewTargetPort(9000)
                                .build(),
                        new ServicePortBuilder()
                                .withName("http")
                                .withPort(80)
                                .withNewTargetPort(9000)
                                .withAppProtocol("http")
                                .build())
                .endSpec()
                .build();
    }

    private static String rival(String mode, List<Host> pods) {
        return "listen %s\n mode %s\n bind :%d\n balance roundrobin\n".formatted(mode, mode, HAPROXY_PORTS.get(mode))
                + (mode.equals("http") ? " option forwardfor\n http-reuse always\n" : "")
                + pods.stream()
                        .map(pod -> " server %s %s:9000\n".formatted(pod.name(), pod.ipv4()))
                        .collect(Collectors.joining());
    }

    private static Daemon haproxy(Host host, int threads, String sections) {
        String config =
                "global\n nbthread %d\n maxconn 8000\ndefaults\n timeout connect 5s\n timeout client 5m\n timeout server 5m\n%s"
                        .formatted(threads, sections);
        Path file = Io.get(() -> Files.writeString(Lab.WORK.resolve("haproxy-" + host.name() + ".cfg"), config));
        return host.start("haproxy-" + host.name(), Map.of(), List.of("haproxy", "-db", "-f", file.toString()));
    }

    /** In several runs, so that the compiler also sees connections open and close. */
    private void warmUp(Host balancer, int port) {
        for (int i = 0; i < ROUNDS; i++) {
            load(balancer, port);
        }
    }

    private void compare(String mode, Host balancer, int port) {
        List<Load> ours = new ArrayList<>();
        List<Load> theirs = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            theirs.add(load(balancer, requireNonNull(HAPROXY_PORTS.get(mode))));
            ours.add(load(balancer, port));
        }
        card.atLeastTimes(
                mode + " mode, requests",
                median(ours, Load::perSecond),
                "a second",
                "HAProxy",
                median(theirs, Load::perSecond),
                0.8);
        card.atMostTimes(
                mode + " mode, p99", median(ours, Load::p99Ms), "ms", "HAProxy", median(theirs, Load::p99Ms), 1.5);
    }

    private static double median(List<Load> loads, Function<Load, Double> figure) {
        return Scorecard.median(loads.stream().map(figure).toList());
    }

    private Load load(Host proxy, int port) {
        String report = node.run(
                "wrk",
                "-t1",
                "-c64",
                "-d" + SECONDS_A_ROUND + "s",
                "--latency",
                "http://" + proxy.ipv4().withPort(port));
        Matcher figures = Pattern.compile("(?s)99%\\s+([0-9.]+)(us|ms|s).*Requests/sec:\\s+([0-9.]+)")
                .matcher(report);
        if (!figures.find() || report.contains("Socket errors") || report.contains("Non-2xx")) {
            throw new IllegalStateException("Not every request was served:\n" + report);
        }
        double toMs = switch (figures.group(2)) {
            case "us" -> 0.001;
            case "ms" -> 1;
            default -> 1000;
        };
        return new Load(Double.parseDouble(figures.group(3)), Double.parseDouble(figures.group(1)) * toMs);
    }

    /** Each connection has carried a request. In TCP mode each needs two file descriptors, which may be too many. */
    private void holdConnections(String mode, Balancers balancers, Balancers.Instance balancer, int port) {
        long descriptors = Long.parseLong(node.sh("ulimit -Hn").strip()) - 200;
        long count = Math.min(CONNECTIONS, mode.equals("tcp") ? descriptors / 2 : descriptors);
        Cluster.eventually().until(() -> balancers.metric(balancer, "open_connections", "") == 0);
        List<Socket> sockets = node.call(() -> {
            List<Socket> opened = new ArrayList<>();
            while (opened.size() < count) {
                Socket socket = new Socket(balancer.host().ipv4().toInetAddress(), port);
                opened.add(socket);
                socket.setSoTimeout(20_000);
                socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: bench\r\n\r\n".getBytes(UTF_8));
                if (socket.getInputStream().read(new byte[1024]) <= 0) {
                    throw new EOFException("connection " + opened.size() + " got no answer");
                }
            }
            return opened;
        });
        int open = balancers.metric(balancer, "open_connections", "");
        if (open != count) {
            throw new IllegalStateException("The balancer has %d connections of %d.".formatted(open, count));
        }
        String shortfall = count < CONNECTIONS ? " (all that the limit on open files allows)" : "";
        card.atMost(
                mode + " mode, resident memory with " + open + " connections" + shortfall,
                balancer.process().residentMb(),
                "MB",
                256);
        sockets.forEach(socket -> Io.run(socket::close));
    }
}
