package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExplainTest extends LabTest {
    private final Laptop laptop = new Laptop(lab.client);

    /** Waits for the exit code and the texts, whatever the line breaks and columns. */
    private String awaitExplained(int exitCode, List<String> args, String... texts) {
        StringBuilder last = new StringBuilder();
        eventually().untilAsserted(() -> {
            Host.Result result = laptop.run(
                    Stream.concat(Stream.of("explain"), args.stream()).toArray(String[]::new));
            last.replace(0, last.length(), result.output());
            assertThat(result.output().replaceAll("\\s+", " ")).contains(texts).doesNotContain("\033");
            assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        });
        return last.toString();
    }

    /** With the two ways of naming a user that fabric8 alone would pass over. */
    private static Path adminActingAs(String user) {
        return Io.get(() -> {
            String admin = Files.readString(ControlPlane.ADMIN_KUBECONFIG);
            Files.writeString(Lab.WORK.resolve("admin.token"), admin.replaceFirst("(?s).*token: ([^}]+).*", "$1\n"));
            return Files.writeString(
                    Lab.WORK.resolve("acting.kubeconfig"),
                    admin.replaceFirst("token: [^}]+", "tokenFile: admin.token, as: '" + user + "'"));
        });
    }

    private static List<EndpointProbe> probes() {
        return api.resources(EndpointProbe.class).inAnyNamespace().list().getItems();
    }

    @Test
    void namesTheBrokenPathsOfThePiCluster() {
        lab.applyFile(Lab.CHECKOUT.resolve("examples/pi-cluster/app.yaml"));
        List<String> pods = lab.pods.names();
        awaitExplained(
                0,
                List.of("svc/site"),
                "default/site (ClusterIP): healthy",
                "33% " + pods.getFirst(),
                pods.getFirst() + ":8080 node1 ok ok ok");

        lab.lan.drop("ip daddr 10.244.0.0/16");

        awaitExplained(
                1,
                List.of("site"),
                "broken: PodsUnreachable",
                pods.get(0) + ":8080 node1 ok NO ANSWER NO ANSWER",
                pods.get(1) + ":8080 node2 NO ANSWER ok NO ANSWER",
                pods.get(2) + ":8080 node3 NO ANSWER NO ANSWER ok",
                "node1 cannot reach ",
                "traffic between nodes is lost");
        assertThat(probes()).isEmpty();
        assertThat(lab.fairlead.operator().log()
                        + lab.fairlead.speaker(lab.node("node1")).log())
                .as("the logs, once the first probe is long deleted")
                .doesNotContain("Passing over EndpointProbe", "NullPointerException");

        create(Manifests.pool("lan", "198.18.1.1"));
        create(Manifests.advertisement("node2"));
        lab.applyFile(Lab.CHECKOUT.resolve("examples/pi-cluster/balanced.yaml"));
        try (Balancers balancers = new Balancers(lab)) {
            balancers.startOn(List.of(lab.node("node2")));
            Ip address = balancers.awaitRoute("site-balanced");
            eventually()
                    .untilAsserted(() -> assertThat(laptop.fetch(address.withPort(8080), 6))
                            .hasSize(6)
                            .containsOnly(pods.get(1)));
            awaitExplained(
                    1,
                    List.of("site-balanced"),
                    "100% " + pods.get(1),
                    " 0% " + pods.get(0),
                    "skips pods that it cannot reach");
        }
    }

    @Test
    void leadsFromNoPoolToAHealthyPathOneFaultAtATime() {
        lab.pods.start("web", "web", lab.node("node2"));
        lab.apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: web}
                spec:
                  type: LoadBalancer
                  externalName: stray.example
                  selector: {app: website}
                  ports: [{port: 80, nodePort: 32001}]
                """);
        awaitExplained(
                1,
                List.of("web"),
                "broken: NoPool",
                "Fault: SelectorMatchesNothing",
                "The nearest is web, with app=web.",
                "spec.externalName has no effect");
        awaitExplained(
                1,
                List.of(),
                "operator running",
                "3 running",
                "There is no IPAddressPool",
                "default/web <pending> broken: NoPool");

        create(Manifests.pool("lan", "198.18.1.1"));
        patchService("web", "{'spec':{'selector':{'app':'web'}}}");
        awaitExplained(1, List.of("web"), "broken: WrongTargetPort", "web:80 node2 REFUSED REFUSED REFUSED");

        patchService("web", "{'spec':{'externalName':null,'ports':[{'port':80,'nodePort':32001,'targetPort':8080}]}}");
        Ip address = cluster.awaitAnnounced("web");
        String holder = cluster.holder(address).name();
        awaitExplained(
                0,
                List.of("web"),
                "198.18.1.1, from pool lan",
                "announced by " + holder + " on eth0; standbys node",
                "32001, chosen by the user; the address does not need it",
                "100% web");
        JsonNode json = api.getKubernetesSerialization()
                .unmarshal(awaitExplained(0, List.of("web", "-o", "JSON"), "{"), JsonNode.class);
        assertThat(json.at("/addresses/0/node").asText()).isEqualTo(holder);
        assertThat(json.at("/ports/0/pods/0/fromNodes/node3").asText()).isEqualTo("Connected");
        awaitExplained(0, List.of(), "lan (1 used, 0 free)", "default/web 198.18.1.1 " + holder + " no fault found");
        awaitExplained(3, List.of("web", "-n", "kube-system"), "There is no Service web in namespace kube-system");
    }

    @Test
    void findsAPoolOffTheLanAndASilentSpeaker() {
        create(Manifests.pool("elsewhere", "198.19.7.0/28"));
        lab.pods.start("web", "web", lab.node("node1"));
        create(Manifests.service("web"));
        cluster.awaitAnnounced("web");
        lab.lan.drop("ip saddr 198.18.0.13 tcp dport 6443");

        awaitExplained(
                1,
                List.of("web", "--wait=1"),
                "PoolOutsideSubnets",
                "outside every node's subnet (198.18.0.0/16)",
                "No answer came from the speaker on node3");
    }

    @Test
    void rbacDecidesWhoMayAskAndNobodyWhoAsksMayChooseTheTargets() {
        lab.pods.start("web", "web", lab.node("node1"));
        create(Manifests.service("web")
                .edit()
                .editSpec()
                .withType("ClusterIP")
                .endSpec()
                .build());
        try {
            lab.kubectl("create", "serviceaccount", "reader");
            lab.kubectl("create", "role", "reader", "--verb=get,list", "--resource=services,pods,endpointslices");
            lab.kubectl("create", "rolebinding", "reader", "--role=reader", "--serviceaccount=default:reader");
            String kubeconfig = "--kubeconfig="
                    + ControlPlane.writeKubeconfig(
                            Lab.WORK.resolve("reader.kubeconfig"),
                            lab.kubectl("create", "token", "reader").strip());
            awaitExplained(
                    0,
                    List.of("web", kubeconfig),
                    "100% web",
                    "needs the permissions of the ClusterRole fairlead-explain");
            awaitExplained(
                    0,
                    List.of("web", "--kubeconfig=" + adminActingAs("system:serviceaccount:default:reader")),
                    "100% web",
                    "needs the permissions");

            lab.kubectl(
                    "create",
                    "rolebinding",
                    "asker",
                    "--clusterrole=fairlead-explain",
                    "--serviceaccount=default:reader");
            awaitExplained(0, List.of("web", kubeconfig), "web:8080 node1 ok ok ok");
            assertThat(lab.client
                            .attempt(
                                    "kubectl",
                                    kubeconfig,
                                    "auth",
                                    "can-i",
                                    "patch",
                                    "endpointprobes",
                                    "--subresource=status")
                            .output())
                    .startsWith("no");

            lab.apply("""
                    apiVersion: fairlead.io/v1beta1
                    kind: EndpointProbe
                    metadata: {name: forged}
                    spec: {service: web}
                    status:
                      nodes: [node1]
                      targets: [{pod: other, node: node1, address: 198.18.0.100, port: 80}]
                    """);
            eventually()
                    .untilAsserted(() -> assertThat(probes()).singleElement().satisfies(probe -> {
                        assertThat(probe.getStatus()).isNotNull();
                        assertThat(probe.getStatus().targets())
                                .extracting(ProbeStatus.Target::pod)
                                .containsExactly("web");
                    }));
        } finally {
            lab.kubectl(
                    "delete",
                    "--ignore-not-found",
                    "serviceaccount/reader",
                    "role/reader",
                    "rolebinding/reader",
                    "rolebinding/asker",
                    "flprobe/forged");
        }
    }
}
