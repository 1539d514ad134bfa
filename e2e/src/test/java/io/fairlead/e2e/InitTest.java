package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code fairlead init} does to a cluster that is set up already, and whether real routers take what it prints. */
class InitTest extends LabTest {
    private static final String ROUTER = Router.IPV4.toString();
    private static final String POOL = "--addresses=203.0.113.0/24";

    private static String init(int exitCode, String... flags) {
        Host.Result result = lab.fairlead.init(flags);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    /** A line for each object, which any change of its spec changes. */
    private static List<String> stored() {
        return lab.kubectlHere(
                        "get",
                        "flpools,flpeers,flbgp,flbfd",
                        "--output=jsonpath={range .items[*]}{.kind} {.metadata.name} {.metadata.generation} {.spec}{'\\n'}{end}")
                .lines()
                .toList();
    }

    @Test
    void itAddsAndChangesNothingUnlessItIsToldTo() throws IOException {
        create(Manifests.pool("lan", "198.18.9.0/28"));
        init(0, "--bgp", ROUTER, POOL, "--nodes-as=65001", "--apply");
        List<String> first = stored();
        assertThat(init(0, "--bgp", ROUTER + ",198.18.0.51", "--apply"))
                .contains("Applied BGPPeer \"router-2\"", "\"lan\" is not advertised to 198.18.0.51");
        assertThat(stored()).containsAll(first).hasSize(first.size() + 1);

        String manifests = """
                apiVersion: metallb.io/v1beta1
                kind: IPAddressPool
                metadata: {name: old, labels: {tier: edge}}
                spec: {addresses: [198.51.100.0/24], autoAssign: n}
                ---
                apiVersion: metallb.io/v1beta1
                kind: BGPAdvertisement
                metadata: {name: old}
                spec:
                  ipAddressPools: [old]
                  aggregationLength: 030
                  localPref: 1e2
                  nodeSelectors: [{matchLabels: {blank: null, rack: "007"}}]
                  communities:
                    - 64501:1
                """;
        Path file = Files.writeString(Lab.WORK.resolve("old.yaml"), manifests);
        // kubectl reads the same text as it did for MetalLB, so init must find nothing to change.
        lab.apply(manifests.replace("metallb.io", "fairlead.io").replace("n}", "n, shareAcrossNamespaces: true}"));
        List<String> before = stored();
        assertThat(init(0, "--from-metallb", file.toString(), "--apply")).contains("is there already");
        Files.writeString(file, manifests.replace("198.51.100", "198.51.101") + """
                ---
                apiVersion: metallb.io/v1beta2
                kind: BGPPeer
                metadata: {name: tor}
                spec: {myASN: 1, peerASN: 2, peerAddress: 198.18.0.51}
                """);
        assertThat(init(1, "--from-metallb", file.toString(), "--apply"))
                .contains("\"old\" exists with other settings (addresses)", "\"router-2\" is for the same router");
        assertThat(stored()).isEqualTo(before);

        init(1, "--from-metallb", file.toString(), "--apply", "--overwrite");
        assertThat(stored())
                .filteredOn(line -> !before.contains(line))
                .singleElement()
                .asString()
                .contains("IPAddressPool old 2", "198.51.101.0/24");
    }

    @ParameterizedTest
    @EnumSource
    void aRouterTakesTheSideOfAPeerThatExistsAndAdmitsANewNode(Router.Make make) {
        lab.apply("""
                {apiVersion: fairlead.io/v1beta1, kind: IPAddressPool, metadata: {name: routed}, spec: {addresses: [203.0.113.0/24]}}
                ---
                {apiVersion: fairlead.io/v1beta1, kind: BGPAdvertisement, metadata: {name: all}, spec: {peers: [router]}}
                ---
                {apiVersion: fairlead.io/v1beta1, kind: BFDProfile, metadata: {name: slow}, spec: {receiveInterval: 400, detectMultiplier: 6}}
                ---
                apiVersion: fairlead.io/v1beta1
                kind: BGPPeer
                metadata: {name: router}
                spec:
                  myASN: 4200000001
                  peerASN: 65000
                  peerAddress: 198.18.0.50
                  password: '!#a;b}\\n$(c)%s'
                  holdTime: 30s
                  connectTime: 2s
                  bfdProfile: slow
                  nodeSelectors: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [node3]}]}]
                """);
        try (Router router = new Router(lab, make)) {
            String printed = router.proposedConfiguration(ROUTER);
            assertThat(printed).doesNotContain(lab.node("node3").ipv4().toString());
            router.start(printed.replaceAll("(?m)^[!#] (bgp listen range|protocol bgp)", "$1"));
            lab.pods.start("web", "web", lab.node("node3"));
            Ip address = BgpTest.serveBehind(router, Manifests.service("web")).getFirst();
            router.awaitPaths(address, "node1", "node2");
            router.awaitBfd(2);

            BgpTest.patch("flpeer", "{'nodeSelectors': null}");
            router.awaitPaths(address, "node1", "node2", "node3");
            router.awaitBfd(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRouterBehindTwoOthersGetsBfdAndRoutesInAnotherAsAndInTheSame(Router.Make make) {
        String far = "198.19.50.1";
        Host near = lab.lan.addHost("hop1", 51);
        Host middle = lab.lan.addHost("hop2", 52);
        try (Router router = new Router(lab, make)) {
            putBehind(router, near, middle);
            router.startAsProposed(far, POOL);
            lab.pods.start("web", "web", lab.node("node3"));
            create(Manifests.service("web"));
            Ip address = cluster.awaitAnnounced("web");
            awaitBfdAndRoute(router, address);

            router.stop();
            init(0, "--bgp", far, "--router-as=64513", "--overwrite", "--apply");
            router.start(router.proposedConfiguration(far));
            awaitBfdAndRoute(router, address);
        } finally {
            lab.lan.remove(near);
            lab.lan.remove(middle);
        }
    }

    private static void awaitBfdAndRoute(Router router, Ip address) {
        router.awaitBfd(3);
        eventually()
                .until(
                        () -> router.host.run("ip", "route", "show", address.toString()),
                        route -> route.contains("via 198.19.52.1 "));
    }

    private static void putBehind(Router router, Host near, Host middle) {
        near.sh("""
                ip link add out0 up type veth peer name in0 netns hop2
                ip address add 198.19.51.1/24 dev out0
                ip route add 198.19.50.0/24 via 198.19.51.2
                echo 1 > /proc/sys/net/ipv4/ip_forward
                """);
        middle.sh("""
                ip address flush eth0
                ip link set in0 up
                ip link add out0 up type veth peer name in0 netns router
                ip address add 198.19.51.2/24 dev in0
                ip address add 198.19.52.1/24 dev out0
                ip route add 198.18.0.0/16 via 198.19.51.1
                ip route add 198.19.50.0/24 via 198.19.52.2
                echo 1 > /proc/sys/net/ipv4/ip_forward
                """);
        router.host.sh("""
                ip address flush eth0
                ip link set in0 up
                ip address add 198.19.52.2/24 dev in0
                ip route add 198.18.0.0/16 via 198.19.52.1
                """);
        // The nodes may remember the MAC of an earlier test's machine at that address.
        lab.nodes.forEach(node ->
                node.sh("ip neighbour flush to %1$s; ip route replace 198.19.50.0/24 via %1$s".formatted(near.ipv4())));
    }
}
