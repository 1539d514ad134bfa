package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The example provider, installed as its README says, with HAProxy on a machine of its own. */
class HaproxyTest extends LabTest {
    private static final Path EXAMPLE = Lab.CHECKOUT.resolve("examples/haproxy-provider");
    private static final String AGENT =
            EXAMPLE.resolve("host/fairlead-haproxy-agent").toString();
    private static final Path FOLDER = Lab.WORK.resolve("haproxy");
    private static final Path SERVICES = FOLDER.resolve("fairlead");
    private static final Map<String, String> PATHS = Map.of(
            "FAIRLEAD_DIR", SERVICES.toString(),
            "HAPROXY_CONFIG", FOLDER + "/haproxy.cfg",
            "HAPROXY_MASTER", FOLDER + "/master.sock");
    private static final String OWN_NAMESPACE = "--namespace=" + Names.DEFAULT_NAMESPACE;

    private final List<Daemon> programs = new ArrayList<>();
    private Host machine;

    @Override
    protected void startFairlead() {
        lab.fairlead.stopOperator();
        machine = lab.lan.addHost("haproxy", 60);
        Io.run(() -> {
            Files.copy(
                    EXAMPLE.resolve("host/defaults.cfg"),
                    Files.createDirectories(SERVICES).resolve("defaults.cfg"));
            Files.writeString(FOLDER.resolve("haproxy.cfg"), "global\n  stats socket " + FOLDER + "/admin.sock\n");
        });
        machine.attempt(PATHS, AGENT, "keys", FOLDER + "/credentials").orThrow("keys");
        boot();
        String jar = "--from-file=" + EXAMPLE.resolve("target/haproxy-provider.jar");
        lab.kubectl("create", "configmap", "haproxy", OWN_NAMESPACE, jar);
        lab.kubectl("create", "secret", "generic", "haproxy", OWN_NAMESPACE, "--from-file=" + FOLDER + "/credentials");
        lab.fairlead.installChart(
                "--set=operator.defaultClass=fairlead.io/haproxy,operator.logLevel=DEBUG",
                "--set=operator.providers.haproxy.configMap=haproxy,operator.providers.haproxy.secret=haproxy",
                "--set=operator.providers.haproxy.env.HAPROXY_ADDRESSES=" + machine.ipv4() + " " + machine.ipv6(),
                // The default, which the lab must see in order to replace it.
                "--set=operator.providers.haproxy.env.HAPROXY_CREDENTIALS=/providers/haproxy/secret");
        super.startFairlead();
    }

    private void boot() {
        String haproxy = "exec haproxy -W -db -f $HAPROXY_CONFIG -f $FAIRLEAD_DIR -S $HAPROXY_MASTER";
        programs.add(machine.start("haproxy", PATHS, List.of("sh", "-c", haproxy)));
        programs.add(machine.start("haproxy-agent", PATHS, List.of(AGENT, "listen")));
    }

    /** As in a power cut. HAProxy would forget a SIGTERM that a reload follows. */
    private void crash() {
        programs.forEach(Daemon::kill);
        programs.clear();
    }

    @AfterEach
    void uninstall() {
        lab.fairlead.stopOperator();
        for (String name : List.of("web", "other")) {
            lab.client.attempt("kubectl", "patch", "service", name, "--patch={\"metadata\":{\"finalizers\":null}}");
        }
        crash();
        lab.lan.remove(machine);
        lab.kubectl("label", "node", "node1", Names.EXCLUDE_NODE_LABEL + "-");
        lab.fairlead.installChart("--reset-values");
        lab.kubectl("delete", "configmap,secret", "haproxy", OWN_NAMESPACE, "--ignore-not-found");
    }

    private static Service tcpService(String name, int port) {
        Service service = Manifests.service(name);
        service.getSpec().getPorts().removeLast();
        service.getSpec().getPorts().getFirst().setPort(port);
        return service;
    }

    @Test
    void aClientOnTheLanIsServedThroughChangesAndOutages() throws IOException {
        lab.pods.start("web", "web", lab.node("node3"));
        Service web = dualStack(tcpService("web", 80));
        web.getSpec().setExternalTrafficPolicy("Local");
        create(web);
        cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned);
        assertThat(cluster.addresses("web")).containsExactly(machine.ipv4(), machine.ipv6());
        programs.getFirst().awaitLog("1 active and 0 backup servers left");
        cluster.addresses("web").forEach(address -> cluster.awaitPage(address, 80));
        lab.fairlead.operator().awaitLog("DEBUG default/web: fairlead.io/haproxy answered [Assigned]");
        new Laptop(lab.client).run("explain", "web").orThrow("explain");

        Service other = tcpService("other", 81);
        other.getSpec().setLoadBalancerClass("fairlead.io/haproxy");
        try (KeptConnection kept = new KeptConnection(lab.client, machine.ipv4())) {
            create(other);
            cluster.awaitPage(machine.ipv4(), 81);
            lab.kubectl("label", "node", "node1", Names.EXCLUDE_NODE_LABEL + "=");
            eventually()
                    .untilAsserted(() -> assertThat(SERVICES.resolve("service.default.other.cfg"))
                            .content()
                            .contains("node2")
                            .doesNotContain("node1"));
            kept.assertWorks();
        }

        crash();
        deleteService("other");
        awaitDescribed("service", "other", "DeleteLoadBalancerFailed", "Start fairlead-haproxy-agent");
        lab.fairlead.stopOperator();
        lab.fairlead.startOperator();
        awaitDescribed("service", "web", "HaproxyUnreachable");
        assertThat(cluster.addresses("web")).hasSize(2);

        boot();
        eventually().until(() -> api.resource(other).get() == null);
        eventually().until(() -> cluster.fetch(machine.ipv4(), 81, "/").isEmpty());
        cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned);
        cluster.awaitPage(machine.ipv4(), 80);
    }
}
