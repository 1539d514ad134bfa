package io.fairlead.operator;

import static io.fairlead.operator.MockOperator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pools of the nodes' own addresses, through the whole operator. No admission policy stands before this API server. */
class NodeAddressesTest {
    private static final String A = "192.0.2.11";
    private static final String B = "192.0.2.12";

    private final MockOperator operator = new MockOperator();
    private final KubernetesClient client = operator.client;

    @BeforeEach
    void addTwoNodes() {
        addNode("a", A);
        addNode("b", B);
    }

    @AfterEach
    void stop() {
        operator.close();
    }

    private void addNode(String name, String address) {
        operator.addNode(name, address);
        operator.setStatus(Node.class, name, "{addresses: [{type: InternalIP, address: %s}]}".formatted(address));
        operator.setStatus(Speaker.class, name, "{report: {serviceProxy: Healthy, departure: None}}");
        listen(name, "");
    }

    private void listen(String node, String listeners) {
        operator.setStatus(Speaker.class, node, "{ownPorts: {listeners: [%s]}}".formatted(listeners));
    }

    private void addPool(String name, String spec) {
        operator.create(new IPAddressPool(), name, PoolSpec.class, spec);
    }

    private PoolStatus statusOf(String pool) {
        return eventually()
                .until(
                        () -> client.resources(IPAddressPool.class)
                                .withName(pool)
                                .require()
                                .getStatus(),
                        Objects::nonNull);
    }

    private void add(String yaml) {
        HasMetadata object = client.getKubernetesSerialization().unmarshal("---\n" + yaml);
        object.getMetadata().setNamespace("default");
        client.resource(object).create();
    }

    private void addService(String name, String annotations, String spec) {
        add("{apiVersion: v1, kind: Service, metadata: {name: %s, annotations: {%s}}, spec: {type: LoadBalancer, %s}}"
                .formatted(name, annotations, spec));
    }

    private Resource<Service> service(String name) {
        return client.services().inNamespace("default").withName(name);
    }

    private void patch(String service, String yaml) {
        JsonNode patch = client.getKubernetesSerialization().unmarshal("---\n" + yaml, JsonNode.class);
        service(service).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }

    private void awaitState(String name, Reason reason, String words, String... addresses) {
        eventually().untilAsserted(() -> {
            Service service = service(name).require();
            assertThat(Services.condition(service, Names.ADDRESS_ASSIGNED)
                            .map(each -> each.getReason() + ": " + each.getMessage()))
                    .hasValueSatisfying(
                            said -> assertThat(said).startsWith(reason + ": ").contains(words));
            assertThat(Services.addresses(service)).map(Ip::toString).containsExactly(addresses);
        });
    }

    @Test
    void aPortGoesToOneServiceAndThenToTheNext() {
        addPool("nodes", "{nodeAddresses: {}}");
        addService("first", "", "ports: [{port: 80}]");
        awaitState("first", Reason.Assigned, "pool nodes, with TCP/80", A, B);
        addService("second", "", "ports: [{port: 443}, {port: 80}]");
        addService("udp", "", "ports: [{port: 80, protocol: UDP}]");

        awaitState("second", Reason.PortConflict, "Service default/first already has TCP/80");
        awaitState("udp", Reason.Assigned, "UDP/80", A, B);
        eventually().untilAsserted(() -> {
            assertThat(statusOf("nodes").used()).isEqualTo(2);
            assertThat(statusOf("nodes").nodeAddresses().takenPorts())
                    .containsEntry("TCP/80", "Service default/first")
                    .containsEntry("TCP/22", "SSH")
                    .doesNotContainKey("TCP/443");
        });
        assertThat(client.resources(AddressClaim.class).list().getItems()).isEmpty();

        service("first").delete();
        awaitState("second", Reason.Assigned, "TCP/443, TCP/80", A, B);
    }

    @Test
    void ofManyThatArriveTogetherOneGetsThePort() {
        addPool("nodes", "{nodeAddresses: {}}");
        List<String> names =
                IntStream.range(0, 12).mapToObj(number -> "web" + number).toList();
        names.parallelStream().forEach(name -> addService(name, "", "ports: [{port: 80}]"));

        eventually()
                .untilAsserted(() -> assertThat(names)
                        .map(name -> Services.condition(service(name).require(), Names.ADDRESS_ASSIGNED)
                                .map(each -> each.getReason())
                                .orElse(""))
                        .containsOnly("Assigned", "PortConflict")
                        .containsOnlyOnce("Assigned"));
    }

    @Test
    void aServiceThatGainsATakenPortLosesItsAddressesAndKeepsItsOwnPort() {
        addPool("nodes", "{nodeAddresses: {}}");
        addService("old", "", "ports: [{port: 443}]");
        awaitState("old", Reason.Assigned, "TCP/443", A, B);
        addService("young", "", "ports: [{port: 80}]");
        awaitState("young", Reason.Assigned, "TCP/80", A, B);

        patch("old", "{spec: {ports: [{port: 443}, {port: 80}]}}");
        awaitState("old", Reason.PortConflict, "default/young");
        addService("third", "", "ports: [{port: 443}]");
        awaitState("third", Reason.PortConflict, "default/old");

        patch("old", "{spec: {ports: [{port: 443}]}}");
        awaitState("old", Reason.Assigned, "TCP/443", A, B);
        awaitState("young", Reason.Assigned, "TCP/80", A, B);
    }

    @Test
    void whenTwoOperatorsHaveGivenOnePortTheLaterServiceYields() {
        addPool("nodes", "{nodeAddresses: {}}");
        addService("late", "", "ports: [{port: 80}]");
        awaitState("late", Reason.Assigned, "TCP/80", A, B);
        addService("sooner", "", "ports: [{port: 80}]");
        awaitState("sooner", Reason.PortConflict, "default/late");

        String tag =
                "{type: %s, status: 'True', reason: Assigned, message: '', lastTransitionTime: '2020-01-01T00:00:00Z'}";
        JsonNode status = client.getKubernetesSerialization()
                .unmarshal(
                        "---\n{status: {conditions: [%s, %s], loadBalancer: {ingress: [{ip: %s}]}}}"
                                .formatted(
                                        tag.formatted("nodes.fairlead.io/nodes"),
                                        tag.formatted("port.fairlead.io/TCP-80"),
                                        A),
                        JsonNode.class);
        service("sooner").subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), status.toString());

        awaitState("late", Reason.PortConflict, "default/sooner");
        awaitState("sooner", Reason.Assigned, "TCP/80", A, B);
    }

    @Test
    void whatTheNodesUseIsNeverGiven() {
        listen("a", "{port: TCP/8080}, {port: TCP/53, address: 192.168.122.1}, {port: UDP/8472}");
        listen("b", "{port: UDP/8472, address: %s}".formatted(B));
        operator.setStatus(Node.class, "b", "{daemonEndpoints: {kubeletEndpoint: {Port: 11250}}}");
        add(
                "{apiVersion: v1, kind: Service, metadata: {name: kubernetes}, spec: {ports: [{port: 443, targetPort: 8443}]}}");
        add(
                "{apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {type: NodePort, ports: [{port: 1, nodePort: 32400}]}}");
        add("{apiVersion: v1, kind: Service, metadata: {name: named}, spec: {externalIPs: [%s], ports: [{port: 25}]}}"
                .formatted(A));
        add(
                "{apiVersion: v1, kind: Pod, metadata: {name: agent}, spec: {nodeName: b, containers: [{name: c, ports: [{hostPort: 9100}]}]}}");
        addPool("nodes", "{nodeAddresses: {}}");
        for (String port : List.of("22", "6443", "8443", "8080", "53", "9100", "11250", "32400", "25")) {
            addService("tcp" + port, "", "ports: [{port: %s}]".formatted(port));
        }
        addService("vxlan", "", "ports: [{port: 8472, protocol: UDP}]");
        addService("sctp", "", "ports: [{port: 80, protocol: SCTP}]");

        awaitState("tcp22", Reason.PortOfNode, "kept for SSH");
        awaitState("tcp6443", Reason.PortOfNode, "kept for the API server");
        awaitState("tcp8443", Reason.PortOfNode, "by the API server");
        awaitState("tcp8080", Reason.AssignedWithWarnings, "TCP/8080 is taken on node a by a program", B);
        awaitState("tcp53", Reason.Assigned, "TCP/53", A, B);
        awaitState("tcp9100", Reason.AssignedWithWarnings, "node b by a hostPort of pod default/agent", A);
        awaitState("tcp11250", Reason.AssignedWithWarnings, "node b by the kubelet", A);
        awaitState("tcp32400", Reason.PortConflict, "Service default/plain has TCP/32400 as a NodePort");
        awaitState("tcp25", Reason.AssignedWithWarnings, "Service default/named has " + A, B);
        awaitState("vxlan", Reason.PortOfNode, "UDP/8472 is taken on node a");
        awaitState("sctp", Reason.UnsupportedProtocol, "SCTP/80");

        listen("a", "{port: TCP/53}");
        client.pods().inNamespace("default").withName("agent").delete();
        service("plain").delete();
        awaitState("tcp53", Reason.AssignedWithWarnings, "on node a", B);
        awaitState("tcp8080", Reason.Assigned, "TCP/8080", A, B);
        awaitState("tcp9100", Reason.Assigned, "TCP/9100", A, B);
        awaitState("tcp32400", Reason.Assigned, "TCP/32400", A, B);
    }

    @Test
    void ipvsIsRefusedUnlessThereIsOneNode() {
        addPool("nodes", "{nodeAddresses: {}}");
        operator.setStatus(Speaker.class, "a", "{ownPorts: {ipvs: true}}");
        addService("web", "", "ports: [{port: 80}]");
        awaitState("web", Reason.IpvsMode, "node a runs in IPVS mode");
        eventually()
                .untilAsserted(() -> assertThat(
                                statusOf("nodes").conditions().getFirst().reason())
                        .isEqualTo("IpvsMode"));

        client.nodes().withName("b").delete();
        awaitState("web", Reason.Assigned, "TCP/80", A);

        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName("new")
                        .endMetadata()
                        .build())
                .create();
        awaitState("web", Reason.IpvsMode, "IPVS");
    }

    @Test
    void anExternalIpComesFirstAndAFamilyThatTheNodesLackIsNamed() {
        operator.setStatus(
                Node.class,
                "b",
                "{addresses: [{type: InternalIP, address: %s}, {type: ExternalIP, address: 203.0.113.7}]}"
                        .formatted(B));
        addPool("nodes", "{nodeAddresses: {}}");
        addService("prefers", "", "ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]");
        addService("needs", "", "ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack, ports: [{port: 81}]");

        awaitState("prefers", Reason.Assigned, "TCP/80", "203.0.113.7", A, B);
        awaitState("needs", Reason.FamilyUnavailable, "has an IPv6 address");
    }

    @Test
    void poolsWithNoNodeInCommonEachHaveEveryPortAndOutliveTheirDeletion() {
        addPool("left", "{nodeAddresses: {nodeSelectors: [{matchLabels: {name: a}}]}}");
        addPool("right", "{nodeAddresses: {nodeSelectors: [{matchLabels: {name: b}}]}}");
        addService("one", "fairlead.io/pool: left", "ports: [{port: 80}]");
        addService("two", "fairlead.io/pool: right", "ports: [{port: 80}]");
        awaitState("one", Reason.Assigned, "pool left", A);
        awaitState("two", Reason.Assigned, "pool right", B);

        patch("one", "{metadata: {annotations: {fairlead.io/pool: right}}}");
        awaitState("one", Reason.PortConflict, "Meanwhile it keeps the nodes' addresses", A);

        client.resources(IPAddressPool.class).withName("right").delete();
        awaitState("two", Reason.AssignedOutsidePools, "Apply it again", B);
    }

    @Test
    void aServiceChangesItsKindOfAddressOnlyWhenItsUserAsks() {
        addPool("all-nodes", "{nodeAddresses: {}}");
        addService("early", "", "ports: [{port: 80}]");
        awaitState("early", Reason.Assigned, "all-nodes", A, B);
        addPool("lan", "{addresses: [192.0.2.50], conflictCheck: false}");
        assertThat(statusOf("lan").free()).isOne();
        addService("web", "", "ports: [{port: 81}]");
        awaitState("web", Reason.Assigned, "pool lan", "192.0.2.50");
        awaitState("early", Reason.Assigned, "all-nodes", A, B);

        patch("early", "{metadata: {annotations: {fairlead.io/pool: lan}}}");
        awaitState("early", Reason.PoolExhausted, "Meanwhile it keeps the nodes' addresses", A, B);
        patch("web", "{metadata: {annotations: {fairlead.io/pool: all-nodes, fairlead.io/address-overlap: 1h}}}");
        awaitState("web", Reason.InvalidAnnotation, "does not cover a move", "192.0.2.50");

        patch("web", "{metadata: {annotations: {fairlead.io/address-overlap: ''}}}");
        awaitState("web", Reason.Assigned, "all-nodes", A, B);
        awaitState("early", Reason.Assigned, "pool lan", "192.0.2.50");
        assertThat(Services.nodePool(service("early").require())).isEmpty();
    }

    @Test
    void whoeverPutsANodesAddressInARangeIsPointedHere() {
        addPool("mistaken", "{addresses: [%s]}".formatted(A));
        addService("any", "", "ports: [{port: 80}]");
        addService("asks", "", "loadBalancerIP: %s, ports: [{port: 80}]".formatted(B));

        awaitState("any", Reason.PoolExhausted, "nodeAddresses: {}");
        awaitState("asks", Reason.AddressOutsidePools, "nodeAddresses: {}");
        eventually()
                .untilAsserted(() -> assertThat(
                                statusOf("mistaken").conditions().getFirst().message())
                        .contains("nodeAddresses: {}"));
    }
}
