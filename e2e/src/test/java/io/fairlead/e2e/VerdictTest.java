package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code explain}, {@code status}, their exit codes, the conditions and the health metric, side by side. */
class VerdictTest extends LabTest {
    private final Laptop laptop = new Laptop(lab.client);

    private String run(int exitCode, String... args) {
        Host.Result result = laptop.run(args);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output().replaceAll("\\s+", " ");
    }

    /** Of the Service web. The fault is empty if it has none. */
    private void awaitAgreement(String fault, String explained, String inStatus) {
        int exitCode = fault.isEmpty() ? 0 : 1;
        eventually().untilAsserted(() -> {
            assertThat(Services.findings(cluster.service("web")).stream()
                            .filter(condition -> !condition.holds())
                            .map(condition -> condition.reason())
                            .findFirst()
                            .orElse(""))
                    .isEqualTo(fault);
            assertThat(Host.CONTROL.run("curl", "--silent", "--fail", "http://127.0.0.1:7480/metrics"))
                    .contains("fairlead_service_healthy{name=\"web\",namespace=\"default\",reason=\"%s\"} %d"
                            .formatted(fault, 1 - exitCode));
            String report = run(exitCode, "explain", "web");
            assertThat(report).contains(explained);
            assertThat(report.contains("FAULT")).as(report).isEqualTo(exitCode == 1);
            assertThat(run(exitCode, "status")).contains(inStatus).doesNotContain("ClassNotServed");
            run(exitCode, "explain");
        });
    }

    /** One who may read the namespace and ask for tries, and may read none of the claims. */
    private String explainAsATenant() {
        try {
            lab.kubectl("create", "serviceaccount", "tenant");
            lab.kubectl(
                    "create",
                    "role",
                    "tenant",
                    "--verb=get,list,create,delete",
                    "--resource=services,pods,endpointslices,endpointprobes");
            lab.kubectl("create", "rolebinding", "tenant", "--role=tenant", "--serviceaccount=default:tenant");
            String token = lab.kubectl("create", "token", "tenant").strip();
            return run(
                    0,
                    "explain",
                    "web",
                    "--kubeconfig=" + ControlPlane.writeKubeconfig(Lab.WORK.resolve("tenant.kubeconfig"), token));
        } finally {
            lab.kubectl("delete", "--ignore-not-found", "serviceaccount,role,rolebinding", "tenant");
        }
    }

    @Test
    void aFilteredRouteAndSessionsThatAreDown() {
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            router.start(router.proposedConfiguration(Router.IPV4.toString(), "--addresses=192.0.2.0/24"));
            lab.applyFile(Path.of("examples/bgp/rack.yaml"));
            lab.pods.start("web", "web", lab.nodes.getFirst());
            create(Manifests.service("web"));
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitProxies(address, "web");
            router.awaitBfd(3);
            eventually()
                    .untilAsserted(() -> assertThat(run(0, "explain", "web"))
                            .contains("no fault found", "through node3: advertised", "was not tried", "import filter")
                            .doesNotContain("healthy", "active"));
            assertThat(router.paths(address)).isEmpty();
            assertThat(explainAsATenant()).contains("no fault found", "web:8080 node1 ok", "import filter");

            router.ask("disable fairlead_198_18_0_13");
            awaitAgreement("", "with a warning: PathsDown", "Warning: PathsDown");

            router.stop();
            awaitAgreement("NoBgpSession", "broken: NoBgpSession", "Fault: NoBgpSession");
        }
    }

    @Test
    void aLeaseThatIsAwaitedAndLeasesThatEnd() {
        try (DhcpServer server =
                new DhcpServer(lab, DhcpServer.Make.KEA, 60).times(2, 8).start()) {
            // Offers come, and no DHCPREQUEST gets through to take one up.
            lab.lan.drop("udp dport 67 @th,2000,8 3");
            lab.apply(
                    "{apiVersion: fairlead.io/v1beta1, kind: IPAddressPool, metadata: {name: home}, spec: {dhcp: {}, addresses: ['fd00:18::5:0/120']}}");
            lab.pods.start("web", "web", lab.nodes.getFirst());
            create(Manifests.service("web"));
            awaitAgreement("AwaitingLease", "broken: AwaitingLease", "Fault: AwaitingLease");

            lab.lan.heal();
            Service both = Manifests.service("both");
            both.getSpec().setIpFamilyPolicy("PreferDualStack");
            create(both);
            create(dualStack(Manifests.service("strict")));
            eventually().until(() -> cluster.addresses("both").size() == 2);
            List.of("web", "strict").forEach(cluster::awaitAnnounced);

            server.stop();
            cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.NoDhcpServer);
            eventually().until(() -> cluster.addresses("both").size() == 1);
            eventually()
                    .untilAsserted(() -> assertThat(Chart.yaml(
                                            laptop.run("status", "-o", "json").output())
                                    .path("troubled"))
                            .hasSize(3)
                            .allSatisfy(trouble ->
                                    assertThat(trouble.path("message").asText()).contains("No DHCP server answers")));
        }
    }
}
