package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** All lab tests share one lab. Each starts with Fairlead running, a whole LAN, and no pools, Services or pods. */
@Tag("lab")
@ExtendWith(TestTimes.class)
public abstract class LabTest {
    /** The place of the classes that keep the real timers. They run last, since a change of timers restarts every role. */
    public static final int WITH_REAL_TIMERS = Order.DEFAULT + 1;

    protected static final Lab lab = startLab();
    protected static final Cluster cluster = new Cluster(lab);
    protected static final KubernetesClient api = lab.api;

    private static Lab startLab() {
        Lab started = new Lab(step -> {});
        started.fairlead.installChart();
        return started;
    }

    /** A quarter of the real waits, unless a class's stories are about those. */
    protected Timers timers() {
        return new Timers(4);
    }

    @BeforeEach
    void prepareLab() {
        lab.fairlead.classArchives.update();
        lab.fairlead.use(timers());
        startFairlead();
        Daemon.forgetLogs();
    }

    protected void startFairlead() {
        lab.fairlead.start();
        cluster.awaitProxiesHealthy();
        cluster.awaitSpeakersInTouch();
    }

    @AfterEach
    void restoreLab() {
        lab.restore();
        cluster.clear();
        lab.client.run("ip", "neighbour", "flush", "all");
        // A connection that was open when its pod vanished stays tracked, and would send the next test's client
        // there when it happens on the same port.
        lab.nodes.forEach(node -> node.run("conntrack", "--flush"));
        if (lab.fairlead.operator().isAlive()) {
            // The operator puts back a claim that is deleted before its Service is.
            Cluster.eventually().until(() -> cluster.claims().isEmpty());
        }
    }

    static <T extends HasMetadata> T create(T resource) {
        return api.resource(resource).create();
    }

    static Service annotated(String name, String annotation, String value) {
        Service service = Manifests.service(name);
        service.getMetadata().getAnnotations().put(annotation, value);
        return service;
    }

    static void patchService(String name, String mergePatch) {
        api.services()
                .inNamespace("default")
                .withName(name)
                .patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch.replace('\'', '"'));
    }

    static void patchPool(String name, String mergePatch) {
        api.resources(IPAddressPool.class)
                .withName(name)
                .patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch.replace('\'', '"'));
    }

    /** Creates the Service web with its pod, and waits until any node could serve it. */
    static Ip serve(Service service, Host podNode) {
        lab.pods.start("web", "web", podNode);
        create(service);
        Ip address = cluster.awaitAnnounced("web");
        cluster.addresses("web").forEach(each -> cluster.awaitProxies(each, "web"));
        cluster.awaitPage(address, 80);
        return address;
    }

    /** Serves it from node1, with its pod on node3 and both other nodes standing by. */
    static Ip serveFromNode1(Service service) {
        L2Advertisement oneNode = create(Manifests.advertisement("node1"));
        Ip address = serve(service, lab.node("node3"));
        api.resource(oneNode).delete();
        cluster.addresses("web").forEach(each -> cluster.awaitGuarded(each, 2));
        return address;
    }

    static Service dualStack(Service service) {
        service.getSpec().setIpFamilyPolicy("RequireDualStack");
        return service;
    }

    protected static void awaitOnlyAnswerFrom(Sniffer sniffer, Ip address, Host... nodes) {
        List<Mac> macs = Stream.of(nodes).map(Host::mac).toList();
        Cluster.eventually().alias("who has " + address).until(() -> sniffer.whoHas(address), macs::equals);
    }

    /** Returns once the operator trusts the node again. */
    static void withNetworkUnavailable(Host node, Runnable meanwhile) {
        lab.setCondition(node, "NetworkUnavailable", true);
        try {
            meanwhile.run();
        } finally {
            lab.setCondition(node, "NetworkUnavailable", false);
            Io.pause(Duration.ofMillis(lab.fairlead.timers().settlingMs()));
        }
    }

    static void deleteService(String name) {
        api.services().inNamespace("default").withName(name).delete();
    }

    /** Waits for kubectl describe to show all of these texts. */
    protected static void awaitDescribed(String kind, String name, String... texts) {
        Cluster.eventually()
                .untilAsserted(
                        () -> assertThat(lab.kubectl("describe", kind, name).replaceAll("\\s+", " "))
                                .contains(texts));
    }

    /** For "nothing happens", which can only be shown by waiting. */
    protected static void forAWhile(Duration duration, Runnable assertion) {
        long end = System.nanoTime() + duration.toNanos();
        do {
            assertion.run();
            Io.pause(Duration.ofMillis(100));
        } while (System.nanoTime() < end);
    }
}
