package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The steps of docs/metallb.md. MetalLB is played by its objects, its marks on Services, a machine that answers ARP, and a BIRD on each node. */
class MetalLbSwitchTest extends LabTest {
    private static final String CONFIG = "e2e/src/test/resources/metallb/config.yaml";
    private static final List<String> KINDS =
            List.of("IPAddressPool", "L2Advertisement", "BGPAdvertisement", "BGPPeer", "BFDProfile", "Community");
    private static final String USUAL_PLACE = "namespace: metallb-system, name: config";
    private static final String RANGE = "198.18.7.1-198.18.7.20";
    private static final Ip ON_LAN = Ip.parse("198.18.7.9");
    private static final Ip ROUTED = Ip.parse("198.18.8.5");

    private static String plural(String kind) {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie") + "s";
    }

    private static void installMetalLbsObjects() {
        installMetalLb(CONFIG);
    }

    private static void installMetalLb(String file) {
        lab.apply(KINDS.stream().map(kind -> """
                    ---
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: %1$s.metallb.io}
                    spec:
                      group: metallb.io
                      scope: Namespaced
                      names: {kind: %2$s, plural: %1$s}
                      versions:
                        - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                    """.formatted(plural(kind), kind)).collect(joining()));
        eventually()
                .until(() -> lab.client
                                .attempt("kubectl", "apply", "--filename=" + file)
                                .exitCode()
                        == 0);
    }

    @AfterEach
    void removeMetalLbsObjects() {
        lab.kubectl(Stream.concat(
                        Stream.of("delete", "crd", "--ignore-not-found"),
                        KINDS.stream().map(kind -> plural(kind) + ".metallb.io"))
                .toArray(String[]::new));
        lab.kubectl(
                "delete",
                "daemonsets,deployments,configmaps,roles,rolebindings,serviceaccounts",
                "--all",
                "--namespace=metallb-system");
        lab.kubectl("delete", "configmaps", "--ignore-not-found", "edge-metallb", "metallb-config");
    }

    /** As minikube's add-on writes it. */
    private static void applyConfigMap(String metadata, String range) {
        lab.apply("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: metallb-system}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {%s}
                data:
                  config: |
                    address-pools:
                    - name: default
                      protocol: layer2
                      addresses:
                      - %s
                """.formatted(metadata, range));
    }

    private static void assertInit(int exitCode, List<String> flags, String... texts) {
        String[] all =
                Stream.concat(Stream.of("--from-metallb"), flags.stream()).toArray(String[]::new);
        // New permissions take a moment to hold.
        eventually().untilAsserted(() -> {
            Host.Result result = lab.fairlead.init(all);
            assertThat(result.output()).contains(texts);
            assertThat(result.exitCode()).isEqualTo(exitCode);
        });
    }

    private static void servedByMetalLb(String name, String annotationDomain, String pool, Ip address) {
        createWithAddress(annotated(name, annotationDomain + "/ip-allocated-from-pool", pool), address);
    }

    private static void createWithAddress(Service service, Ip address) {
        api.resource(create(service))
                .editStatus(live -> live.edit()
                        .editStatus()
                        .editLoadBalancer()
                        .addNewIngress()
                        .withIp(address.toString())
                        .endIngress()
                        .endLoadBalancer()
                        .endStatus()
                        .build());
    }

    @Test
    void noAddressChanges() {
        lab.fairlead.operator().stop();
        installMetalLbsObjects();
        assertThat(lab.fairlead.init().orThrow("init")).contains("fairlead init --from-metallb");
        lab.pods.start("web", "web", lab.nodes.getFirst());
        servedByMetalLb("web", "metallb.io", "lan", ON_LAN);
        servedByMetalLb("routed", "metallb.universe.tf", "routed", ROUTED);
        Host oldSpeaker = lab.lan.addHost("metallb", 77);

        try (AddressHistory _ = new AddressHistory(api);
                Sniffer sniffer = new Sniffer(lab.client)) {
            try {
                oldSpeaker.run("ip", "address", "add", ON_LAN + "/32", "dev", "eth0");
                lab.fairlead.startOperator();
                cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AddressOutsidePools);

                assertThat(lab.fairlead.init("--from-metallb", "--apply").orThrow("init"))
                        .contains("Applied BGPAdvertisement \"uplink\"");
                cluster.awaitReason("web", Names.ANNOUNCED, Reason.AddressConflict);
                awaitOnlyAnswerFrom(sniffer, ON_LAN, oldSpeaker);
            } finally {
                lab.lan.remove(oldSpeaker);
            }
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(ON_LAN);
            awaitOnlyAnswerFrom(sniffer, ON_LAN, lab.node("node2"));
            assertThat(cluster.awaitPage(ON_LAN, 80)).contains("web");

            cluster.awaitReason("routed", Names.ANNOUNCED, Reason.NoBgpSession);
            assertThat(cluster.addresses("routed")).containsExactly(ROUTED);
            assertThat(sniffer.whoHas(ROUTED))
                    .as("answers for a routed address in the nodes' own subnet")
                    .hasSize(1);
        }

        create(annotated("new", "metallb.io/loadBalancerIPs", "198.18.7.15"));
        create(annotated("old", "metallb.universe.tf/address-pool", "routed"));
        assertThat(cluster.awaitAnnounced("new")).hasToString("198.18.7.15");
        cluster.awaitReason("old", Names.ANNOUNCED, Reason.NoBgpSession);
        assertThat(lab.kubectl("get", "flpools,fairlead", "--output=name"))
                .contains("ipaddresspool.fairlead.io/lan")
                .doesNotContain("metallb.io");
    }

    /** The blocks of commands under the page's heading "The switch". */
    private static List<String> stepsOfThePage() throws IOException {
        String section = Files.readString(Path.of("docs/metallb.md")).split("(?m)^## ", -1)[1];
        return Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void aServiceWithMetalLbsClassIsTakenOverAndLetGoWithItsAddress() {
        installMetalLbsObjects();
        Ip address = Ip.parse("198.18.9.7");
        create(Manifests.uncheckedPool("classy", "198.18.9.0/28"));
        lab.pods.start("web", "web", lab.node("node3"));
        Service web = Manifests.service("web");
        web.getSpec().setLoadBalancerClass("metallb.io/metallb");
        createWithAddress(web, address);
        assertThat(lab.fairlead.init("--from-metallb").output())
                .contains("operator.alsoServeClasses={metallb.io/metallb}");

        lab.fairlead.stopOperator();
        lab.fairlead.startOperator("--also-serve-class=metallb.io/metallb");
        try {
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(address);
            cluster.awaitPage(address, 80);
            assertThat(lab.fairlead.init("--from-metallb").output()).doesNotContain("alsoServeClasses");
        } finally {
            lab.fairlead.stopOperator();
            lab.fairlead.startOperator();
        }
        awaitDescribed("service", "web", "ClassNotServed");
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            awaitOnlyAnswerFrom(sniffer, address);
        }
        assertThat(cluster.addresses("web")).containsExactly(address);
    }

    private static void type(String commands) {
        lab.client.run("bash", "-ec", "PATH=$PWD/bin:$PATH; cd " + Lab.WORK + "\n" + commands);
    }

    @Test
    void switchingBgpNodeByNodeBreaksNoConnectionThroughAnotherNode() throws IOException {
        Ip address = Ip.parse("203.0.113.7");
        List<String> steps = stepsOfThePage();
        lab.fairlead.operator().stop();
        installMetalLb("e2e/src/test/resources/metallb/bgp.yaml");
        lab.pods.start("web", "web", lab.node("node3"));
        Service sharer = Manifests.service("other");
        sharer.getMetadata().setNamespace("metallb-system");
        sharer.getSpec().getPorts().forEach(port -> port.setPort(81));
        for (Service service : List.of(Manifests.service("web"), sharer)) {
            service.getMetadata()
                    .getAnnotations()
                    .putAll(Map.of(
                            "metallb.io/ip-allocated-from-pool", "routed", "metallb.io/allow-shared-ip", "both"));
            createWithAddress(service, address);
        }
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            router.start(router.proposedConfiguration(
                    Router.IPV4.toString(), "--addresses=203.0.113.0/24", "--bfd-interval=0"));
            try (MetalLbSpeakers _ = new MetalLbSpeakers(lab, router, address)) {
                router.awaitPaths(address, "node1", "node2", "node3");
                cluster.awaitProxies(address, "web");
                try (ResilientRoute route = new ResilientRoute(lab, router, address)) {
                    lab.fairlead.startOperator();
                    steps.subList(0, steps.size() - 1).forEach(MetalLbSwitchTest::type);
                    eventually()
                            .until(() -> lab.nodes.stream()
                                    .allMatch(node -> reasonOn(node).equals("AnotherDaemon")));
                    assertThat(route.takeMissing()).isEmpty();
                    for (Host node : lab.nodes) {
                        switchOver(node, steps.getLast().replace("node1", node.name()), router, route, address);
                    }
                }
            }
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(address);
            assertThat(cluster.claim(address).getSpec().services()).hasSize(2);
            assertThat(router.describe(address + "/32")).containsPattern("(?s)(\\(64501,1\\).*){3}");
        } finally {
            lab.kubectl("label", "nodes", "--all", "metallb-");
        }
    }

    private static String reasonOn(Host node) {
        return api.resources(Speaker.class).withName(node.name()).require().getStatus().sessions().stream()
                .map(session ->
                        requireNonNullElse(session.reason(), session.state().name()))
                .collect(joining());
    }

    private static void switchOver(Host node, String commands, Router router, ResilientRoute route, Ip address) {
        Map<Caller, Host> ways = new HashMap<>();
        try {
            while (!lab.nodes.stream().allMatch(each -> Collections.frequency(ways.values(), each) >= 2)) {
                assertThat(ways).as("connections that all miss some node").hasSizeLessThan(100);
                Map<Host, Set<String>> before =
                        lab.nodes.stream().collect(toMap(each -> each, each -> flows(each, address)));
                Caller caller = Caller.onOneConnection(router.visitor, address, 80);
                assertThat(caller.awaitAnswer()).isEmpty();
                ways.put(
                        caller,
                        lab.nodes.stream()
                                .filter(each -> !flows(each, address).stream()
                                        .allMatch(before.getOrDefault(each, Set.of())::contains))
                                .findFirst()
                                .orElseThrow());
            }
            type(commands);
            assertThat(reasonOn(node)).isEqualTo("Established");
            route.awaitEveryNode();
            assertThat(route.takeMissing()).isSubsetOf(node.name());
            ways.forEach((caller, way) -> {
                if (!way.equals(node)) {
                    assertThat(caller.awaitAnswer())
                            .as("a failure through " + way.name())
                            .isEmpty();
                }
            });
        } finally {
            ways.keySet().forEach(Caller::close);
        }
    }

    /** The source ports of the connections that have entered through a node. */
    private static Set<String> flows(Host node, Ip address) {
        return Pattern.compile("sport=\\d+ dport=80 ")
                .matcher(node.run("conntrack", "--dump", "--orig-dst", address.toString()))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    @Test
    void minikubesAddOnIsReplacedWithNoChangeOfAddress() throws IOException {
        applyConfigMap(USUAL_PLACE, "-");
        assertInit(1, List.of(), "never configured");
        assertThat(lab.fairlead.init().orThrow("init")).doesNotContain("--from-metallb");

        applyConfigMap(USUAL_PLACE, RANGE);
        assertThat(lab.fairlead.init().orThrow("init")).contains("fairlead init --from-metallb");
        assertInit(0, List.of(), "Read ConfigMap \"metallb-system/config\"", RANGE);

        lab.fairlead.operator().stop();
        lab.pods.start("web", "web", lab.nodes.getFirst());
        // These versions of MetalLB leave no mark on a Service.
        createWithAddress(Manifests.service("web"), ON_LAN);
        Path saved = Files.writeString(
                Lab.WORK.resolve("metallb.yaml"),
                lab.kubectl("--namespace=metallb-system", "get", "configmap", "config", "--output=yaml"));
        lab.kubectl("--namespace=metallb-system", "delete", "configmap", "config");
        try (AddressHistory _ = new AddressHistory(api)) {
            lab.fairlead.startOperator();
            cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.NoPool);
            assertInit(0, List.of(saved.toString(), "--apply"), "Applied IPAddressPool \"default\"");
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(ON_LAN);
            assertThat(cluster.awaitPage(ON_LAN, 80)).contains("web");
        }
    }

    @Test
    void findsTheConfigMapsOfHelmAndPrefersIpAddressPools() {
        for (String label : List.of("app", "app.kubernetes.io/name")) {
            applyConfigMap("namespace: default, name: edge-metallb, labels: {%s: metallb}".formatted(label), RANGE);
            assertInit(0, List.of(), "Read ConfigMap \"default/edge-metallb\"", RANGE);
        }
        applyConfigMap("namespace: default, name: metallb-config", RANGE);
        applyConfigMap("namespace: metallb-system, name: my-own", RANGE);
        assertInit(0, List.of("--apply"), "default/metallb-config", "metallb-system/my-own", "Applied IPAddressPool");

        installMetalLbsObjects();
        assertInit(0, List.of(), "Left out ConfigMap \"default/edge-metallb\"", "198.18.8.0/28");
    }

    @Test
    void needsOnlyThePermissionToReadTheConfigMap() {
        applyConfigMap(USUAL_PLACE, RANGE);
        String inHome = "--namespace=metallb-system";
        lab.kubectl(inHome, "create", "serviceaccount", "reader");
        List<String> asReader = List.of("--kubeconfig="
                + ControlPlane.writeKubeconfig(
                        Lab.WORK.resolve("metallb-reader.kubeconfig"),
                        lab.kubectl(inHome, "create", "token", "reader").strip()));
        assertInit(1, asReader, "A permission is missing", "give the ConfigMap as a file");

        lab.kubectl(inHome, "create", "role", "reader", "--verb=get", "--resource=configmaps");
        lab.kubectl(
                inHome, "create", "rolebinding", "reader", "--role=reader", "--serviceaccount=metallb-system:reader");
        assertInit(0, asReader, RANGE);

        installMetalLbsObjects();
        assertInit(1, asReader, "A permission is missing", "ipaddresspools");
    }

    @Test
    void applyingLeavesAPoolOfTheSameNameAloneAndGoesOn() {
        create(Manifests.pool("lan", "198.18.9.1"));
        Host.Result result = lab.fairlead.init("--from-metallb", CONFIG, "--apply");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output())
                .contains("IPAddressPool \"lan\" exists with other settings", "Applied IPAddressPool \"routed\"");
        assertThat(lab.kubectl("get", "flpool", "lan", "--output=jsonpath={.spec.addresses[*]}"))
                .isEqualTo("198.18.9.1");
    }
}
