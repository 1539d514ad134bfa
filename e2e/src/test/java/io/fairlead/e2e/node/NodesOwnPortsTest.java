package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Host;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A pool of the nodes' own addresses, on a node that has a kubelet and a kernel with IPVS. */
@Order(8)
class NodesOwnPortsTest extends InstalledTest {
    private static final Ip OWN = guest.host.ipv4();

    private static Host.Result asTenant(String... args) {
        return lab.client.attempt(Stream.concat(Stream.of("kubectl", "--as=tenant"), Stream.of(args))
                .toArray(String[]::new));
    }

    private static void expose(String name, int port) {
        asTenant(
                        "expose",
                        "deployment",
                        "web",
                        "--type=LoadBalancer",
                        "--name=" + name,
                        "--port=" + port,
                        "--target-port=8080")
                .orThrow("kubectl expose");
    }

    private static void assertTheNodeKeepsItsPorts() {
        assertThat(lab.client.run("curl", "--silent", "--max-time", "60", "http://" + OWN.withPort(22)))
                .contains("the node's own");
        assertThat(lab.client.run(
                        "curl",
                        "--silent",
                        "--insecure",
                        "--max-time",
                        "60",
                        "https://" + OWN.withPort(10250) + "/healthz"))
                .contains("Unauthorized");
    }

    @Test
    void aTenantCannotTakeTheNodesPortsAndIpvsIsRefusedBesideASecondNode() {
        lab.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: tenant, namespace: default}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
                subjects: [{kind: User, name: tenant}]
                """);
        lab.kubectl("apply", "--filename=examples/single-server/pool.yaml");
        expose("ssh", 22);
        assertThat(cluster.awaitReason("ssh", Names.ADDRESS_ASSIGNED, Reason.PortOfNode))
                .contains("SSH");
        // The guest has no SSH server, so a web server has its port.
        guest.sh("""
                mkdir -p /run/own && echo "the node's own" >/run/own/index.html
                for port in 22 2222; do busybox httpd -f -p $port -h /run/own >/dev/null 2>&1 & echo $! >>/run/own.pids; done
                """);
        try {
            expose("page", 80);
            expose("kubelet", 10250);
            assertThat(cluster.awaitReason("kubelet", Names.ADDRESS_ASSIGNED, Reason.PortOfNode))
                    .contains("kubelet");
            assertThat(awaitServed("page")).isEqualTo(OWN);
            eventually()
                    .until(() -> lab.kubectl("get", "flpool", "nodes", "--output=yaml")
                            .contains("TCP/2222"));
            expose("other", 2222);
            assertThat(cluster.awaitReason("other", Names.ADDRESS_ASSIGNED, Reason.PortOfNode))
                    .contains("node guest");
            for (int port : List.of(22, 2222, 10250)) {
                String patch =
                        "[{\"op\": \"replace\", \"path\": \"/spec/ports/0/port\", \"value\": %d}]".formatted(port);
                assertThat(asTenant("patch", "service", "page", "--type=json", "--patch", patch)
                                .output())
                        .contains("denied request", "TCP/" + port);
                assertThat(asTenant(
                                        "expose",
                                        "deployment",
                                        "web",
                                        "--name=sly",
                                        "--port=" + port,
                                        "--external-ip=" + OWN)
                                .output())
                        .contains("denied request", "TCP/" + port);
            }
            assertThat(asTenant(
                                    "patch",
                                    "service",
                                    "ssh",
                                    "--subresource=status",
                                    "--patch={\"status\": {\"loadBalancer\": {\"ingress\": [{\"ip\": \"%s\"}]}}}"
                                            .formatted(OWN))
                            .output())
                    .contains("forbidden");
            assertTheNodeKeepsItsPorts();

            guest.sh("start-proxy --proxy-mode=ipvs --ipvs-strict-arp");
            assertThat(cluster.awaitReason("page", Names.ADDRESS_ASSIGNED, Reason.IpvsMode))
                    .contains("node guest");
            assertThat(cluster.addresses("page")).isEmpty();

            lab.kubectl("delete", "node", node1.name());
            cluster.awaitReason("page", Names.ADDRESS_ASSIGNED, Reason.Assigned);
            eventually().until(() -> guest.sh("ipvsadm --list --numeric").contains(OWN.withPort(80) + " "));
            assertThat(awaitServed("page")).isEqualTo(OWN);
            assertTheNodeKeepsItsPorts();
        } finally {
            guest.sh("kill $(cat /run/own.pids); rm /run/own.pids; start-proxy --proxy-mode=iptables");
            if (api.nodes().withName(node1.name()).get() == null) {
                lab.register(node1);
            }
        }
    }
}
