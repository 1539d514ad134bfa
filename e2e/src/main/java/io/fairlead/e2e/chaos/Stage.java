package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.PodServer;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;

/** The cluster that harmless events happen to, and the means of those that take more than a line. */
final class Stage implements AutoCloseable {
    private static final String PLAIN = "plain";
    private static final String BALANCED = "balanced";
    private static final String DOWNLOAD = "download";
    private static final Duration LONGEST_STALL = Duration.ofSeconds(1);

    /** Enough that each node is all but sure to carry one. */
    private static final int OPEN_UNDER_ECMP = 6;

    final Lab lab;
    final RollingBalancers balancers;
    final Routers routers;
    final Lessor lessor;
    final Witness witness;

    private final Cluster cluster;
    private final Random random;
    private final Consumer<String> log;
    private final Host home;
    private final PodServer downloads;
    private final Set<String> added = new HashSet<>();
    private Host idleStandby;
    private boolean opening = true;

    Stage(Lab lab, Router.Make router, DhcpServer.Make dhcpServer, Random random, Consumer<String> log) {
        this.lab = lab;
        this.random = random;
        this.log = log;
        cluster = new Cluster(lab);
        balancers = new RollingBalancers(lab);
        routers = new Routers(lab, router);
        lessor = new Lessor(lab, dhcpServer);
        witness = new Witness(lab, routers.first, balancers, log);
        home = lab.nodes.getFirst();
        idleStandby = lab.nodes.getLast();
        downloads = Download.serveFrom(lab.pods.start(DOWNLOAD, DOWNLOAD, home));
    }

    /** One node holds every address. It and one standby have the pods, and the other standby carries no traffic. */
    void set() {
        routers.start();
        lessor.start();
        Host busyStandby = setTheLan();
        setTheRoutes(busyStandby);
        List.of(PLAIN, BALANCED, DOWNLOAD, Lessor.LEASED).forEach(witness::watch);
        List.of(Routers.ECMP, Routers.SINGLE_NODE).forEach(witness::watchRouted);
        witness.call(PLAIN, lab.client, 1, false);
        witness.call(BALANCED, lab.client, 1, true);
        witness.call(Lessor.LEASED, lab.client, 1, false);
        witness.call(Routers.SINGLE_NODE, routers.first.visitor, 1, false);
        witness.call(Routers.ECMP, routers.first.visitor, OPEN_UNDER_ECMP, false);
    }

    /** Returns the standby that has a pod. */
    private Host setTheLan() {
        var oneNode = lab.api.resource(Manifests.advertisement(home.name())).create();
        lab.pods.start("web1", "web", home);
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: IPAddressPool
                metadata: {name: harmless}
                spec: {addresses: [198.18.16.1-198.18.16.8, "fd00:18::16:1-fd00:18::16:8"]}
                """
                + service(PLAIN, "harmless", "web", 80, 8080, "")
                + service(BALANCED, "harmless", "web", 80, 8080, "fairlead.io/balance: round-robin")
                + service(DOWNLOAD, "harmless", DOWNLOAD, Download.PORT, Download.PORT, "")
                + service(Lessor.LEASED, Lessor.LEASED, "web", 80, 8080, ""));
        balancers.start(BALANCED);
        List.of(PLAIN, DOWNLOAD, Lessor.LEASED).forEach(cluster::awaitAnnounced);
        lab.apply(
                "{apiVersion: fairlead.io/v1beta1, kind: L2Advertisement, metadata: {name: harmless}, spec: {ipAddressPools: [harmless]}}");
        lab.api.resource(oneNode).delete();

        Ip first = cluster.addresses(PLAIN).getFirst();
        cluster.awaitGuarded(first, 2);
        List<String> standbys = cluster.placement(first).standbys();
        idleStandby = lab.node(standbys.getFirst());
        Host busyStandby = lab.node(standbys.getLast());
        lab.pods.start("web2", "web", busyStandby);
        return busyStandby;
    }

    /** ECMP leaves out the idle standby, since a link that loses frames is harmless only while it carries no traffic. */
    private void setTheRoutes(Host busyStandby) {
        routers.awaitSessions();
        routers.advertise(Routers.ECMP, List.of(home, busyStandby));
        routers.advertise(Routers.SINGLE_NODE, List.of(home));
        lab.apply(service(Routers.ECMP, Routers.ECMP, "web", 80, 8080, "")
                + service(Routers.SINGLE_NODE, Routers.SINGLE_NODE, "web", 80, 8080, ""));
        List.of(Routers.ECMP, Routers.SINGLE_NODE).forEach(cluster::awaitAnnounced);
        routers.advertise(Routers.SINGLE_NODE, lab.nodes);
        for (Ip address : cluster.addresses(Routers.ECMP)) {
            cluster.awaitProxies(address, Routers.ECMP);
            routers.first.awaitPaths(address, home.name(), busyStandby.name());
        }
        cluster.addresses(Routers.SINGLE_NODE).forEach(address -> routers.first.awaitPaths(address, home.name()));
    }

    private static String service(String name, String pool, String app, int port, int targetPort, String annotation) {
        return """
                ---
                apiVersion: v1
                kind: Service
                metadata:
                  name: %s
                  labels: {app: %s}
                  annotations: {fairlead.io/pool: %s, %s}
                spec:
                  type: LoadBalancer
                  ipFamilyPolicy: %s
                  selector: {app: %2$s}
                  ports: [{port: %d, targetPort: %d}]
                """.formatted(
                        name,
                        app,
                        pool,
                        annotation,
                        pool.equals(Lessor.LEASED) ? "SingleStack" : "RequireDualStack",
                        port,
                        targetPort);
    }

    /** Until then, every event meets the holder, and every stall is of the longest kind. */
    void leaveToChance() {
        opening = false;
    }

    /** It is asked anew, so that after a wrong move the later events still meet the node that they are meant for. */
    private Host holder() {
        return cluster.holder(cluster.addresses(PLAIN).getFirst());
    }

    Host someNode() {
        return told(opening || random.nextBoolean() ? holder() : anyOf(lab.nodes));
    }

    Host idleStandby() {
        return told(idleStandby.equals(holder()) ? home : idleStandby);
    }

    private Host told(Host node) {
        log.accept("  on " + node.name() + (node.equals(holder()) ? ", the holder" : ", a standby"));
        return node;
    }

    String someService() {
        return "service/" + anyOf(List.of(PLAIN, BALANCED, DOWNLOAD, Lessor.LEASED, Routers.ECMP, Routers.SINGLE_NODE));
    }

    Duration stall() {
        Duration time = opening || random.nextBoolean()
                ? LONGEST_STALL
                : Duration.ofMillis(random.nextLong(100, LONGEST_STALL.toMillis()));
        log.accept("  for " + time.toMillis() + " ms");
        return time;
    }

    /** The opening takes the shortest, so that a run of a minute has time for the rest. */
    Duration absence() {
        Duration time = opening
                ? Lessor.SHORTEST_ABSENCE
                : Duration.ofSeconds(
                        random.nextLong(Lessor.SHORTEST_ABSENCE.toSeconds(), Lessor.LONGEST_ABSENCE.toSeconds()));
        log.accept("  for " + time.toSeconds() + " s");
        return time;
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void saturate() {
        List<Ip> addresses = cluster.addresses(DOWNLOAD);
        log.accept("  "
                + Links.throttle(
                        holder(),
                        () -> addresses.stream()
                                .gather(Gatherers.mapConcurrent(
                                        addresses.size(),
                                        address -> Download.fetch(lab.client, address, Duration.ofSeconds(6))))
                                .flatMap(Optional::stream)
                                .forEach(witness::noteBroken)));
    }

    /** Half the time as a new pod, whose volume is empty. */
    void restartSpeaker(Host node) {
        Workload pod = lab.fairlead.speakerPod(node);
        lab.fairlead.speaker(node).stop();
        if (random.nextBoolean()) {
            log.accept("  without its state files");
            Host.CONTROL.run(
                    "rm", "-rf", Lab.WORK.resolve("speaker-" + node.name()).toString());
        }
        lab.fairlead.launchSpeaker(node, pod).awaitLog("Speaking for node");
    }

    void restartOperator() {
        lab.fairlead.operator().stop();
        lab.fairlead.startOperator();
    }

    void restartProxy(Host node) {
        lab.killProxy(node);
        // Long enough for the speaker to notice.
        Io.pause(Duration.ofSeconds(3));
        lab.startProxy(node);
        Cluster.eventually()
                .alias("kube-proxy to be back")
                .until(() -> node.attempt("curl", "--fail", "--max-time", "2", "http://127.0.0.1:10256/healthz")
                                .exitCode()
                        == 0);
    }

    void restartNetworkPlugin(Host node) {
        lab.setCondition(node, "NetworkUnavailable", true);
        try {
            Io.pause(Duration.ofSeconds(8));
        } finally {
            lab.setCondition(node, "NetworkUnavailable", false);
        }
    }

    /** Both intervals grow from their defaults, or go back to them. */
    void editBfd() {
        List.of("transmitInterval", "receiveInterval")
                .forEach(field -> toggle("flbfd/router", "/spec/" + field, "700"));
    }

    /** Adds the value, which is JSON, or takes it away again. */
    void toggle(String object, String path, String value) {
        boolean adding = !added.remove(object + path) && added.add(object + path);
        log.accept("  " + object + (adding ? " gains " : " loses ") + path);
        lab.kubectlHere(
                "patch",
                object,
                "--type=json",
                "--patch=[{\"op\": \"%s\", \"path\": \"%s\", \"value\": %s}]"
                        .formatted(adding ? "add" : "remove", path, value));
    }

    @Override
    public void close() {
        witness.close();
        routers.close();
        lessor.close();
        downloads.close();
        balancers.close();
    }
}
