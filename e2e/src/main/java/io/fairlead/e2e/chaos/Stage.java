package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.PodServer;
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

    final Lab lab;
    final RollingBalancers balancers;
    final Witness witness;

    private final Cluster cluster;
    private final Random random;
    private final Consumer<String> log;
    private final Host home;
    private final PodServer downloads;
    private final Set<String> added = new HashSet<>();
    private Host idleStandby;
    private boolean worstCase = true;

    Stage(Lab lab, Random random, Consumer<String> log) {
        this.lab = lab;
        this.random = random;
        this.log = log;
        cluster = new Cluster(lab);
        balancers = new RollingBalancers(lab);
        witness = new Witness(lab, balancers, log);
        home = lab.nodes.getFirst();
        idleStandby = lab.nodes.getLast();
        downloads = Download.serveFrom(lab.pods.start(DOWNLOAD, DOWNLOAD, home));
    }

    /** One node holds every address. It and one standby have the pods, and the other standby carries no traffic. */
    void set() {
        var oneNode = lab.api.resource(Manifests.advertisement(home.name())).create();
        lab.pods.start("web1", "web", home);
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: IPAddressPool
                metadata: {name: harmless}
                spec: {addresses: [198.18.16.1-198.18.16.8, "fd00:18::16:1-fd00:18::16:8"]}
                """
                + service(PLAIN, "web", 80, 8080, "")
                + service(BALANCED, "web", 80, 8080, "fairlead.io/balance: round-robin")
                + service(DOWNLOAD, DOWNLOAD, Download.PORT, Download.PORT, ""));
        balancers.start(BALANCED);
        List.of(PLAIN, DOWNLOAD).forEach(cluster::awaitAnnounced);
        lab.apply(
                "{apiVersion: fairlead.io/v1beta1, kind: L2Advertisement, metadata: {name: harmless}, spec: {ipAddressPools: [harmless]}}");
        lab.api.resource(oneNode).delete();

        Ip first = cluster.addresses(PLAIN).getFirst();
        cluster.awaitGuarded(first, 2);
        List<String> standbys = cluster.placement(first).standbys();
        idleStandby = lab.node(standbys.getFirst());
        lab.pods.start("web2", "web", lab.node(standbys.getLast()));
        List.of(PLAIN, BALANCED, DOWNLOAD).forEach(witness::watch);
        witness.call(PLAIN, lab.client, false);
        witness.call(BALANCED, lab.client, true);
    }

    private static String service(String name, String app, int port, int targetPort, String annotation) {
        return """
                ---
                apiVersion: v1
                kind: Service
                metadata:
                  name: %s
                  labels: {app: %s}
                  annotations: {fairlead.io/pool: harmless, %s}
                spec:
                  type: LoadBalancer
                  ipFamilyPolicy: RequireDualStack
                  selector: {app: %2$s}
                  ports: [{port: %d, targetPort: %d}]
                """.formatted(name, app, annotation, port, targetPort);
    }

    /** Until then, every event meets the holder, and every stall is of the longest kind. */
    void leaveToChance() {
        worstCase = false;
    }

    /** It is asked anew, so that after a wrong move the later events still meet the node that they are meant for. */
    private Host holder() {
        return cluster.holder(cluster.addresses(PLAIN).getFirst());
    }

    Host someNode() {
        return told(worstCase || random.nextBoolean() ? holder() : anyOf(lab.nodes));
    }

    Host idleStandby() {
        return told(idleStandby.equals(holder()) ? home : idleStandby);
    }

    private Host told(Host node) {
        log.accept("  on " + node.name() + (node.equals(holder()) ? ", the holder" : ", a standby"));
        return node;
    }

    String someService() {
        return "service/" + anyOf(List.of(PLAIN, BALANCED, DOWNLOAD));
    }

    Duration stall() {
        Duration time = worstCase || random.nextBoolean()
                ? LONGEST_STALL
                : Duration.ofMillis(random.nextLong(100, LONGEST_STALL.toMillis()));
        log.accept("  for " + time.toMillis() + " ms");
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
        downloads.close();
        balancers.close();
    }
}
