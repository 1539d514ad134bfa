package io.fairlead.cli.init;

import static io.fairlead.cli.init.Sample.advertisement;
import static io.fairlead.cli.init.Sample.peer;
import static io.fairlead.cli.init.Sample.pool;
import static io.fairlead.cli.init.Sample.profile;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.IPAddressPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is printed for a router. The lab shows that FRR and BIRD take it. */
class RouterConfigTest {
    private static final String ROUTER = "--bgp=10.254.0.1";

    private static String frr(Sample cluster, String flags) {
        return cluster.propose(flags).routerConfig(RouterConfig.Make.frr);
    }

    private static String bird(Sample cluster, String flags) {
        return cluster.propose(flags).routerConfig(RouterConfig.Make.bird);
    }

    private static Sample withPeer(String fields) {
        return new Sample(peer("tor", "myASN: 1, peerASN: 2, peerAddress: 10.254.0.1, " + fields));
    }

    @Test
    void itMirrorsThePeerThatTheClusterHas() {
        Sample cluster = new Sample(
                profile("quick", "receiveInterval: 70, transmitInterval: 90, detectMultiplier: 5"),
                peer(
                        "tor",
                        "myASN: 1, localASN: 4200000001, peerASN: 65000, peerAddress: 10.254.0.1, peerPort: 1179, password: 's3cret#;%s',"
                                + " holdTime: 30s, keepaliveTime: 5s, bfdProfile: Quick, enableGracefulRestart: false,"
                                + " nodeSelectors: [{matchLabels: {rack: b}}]"),
                pool("mine", "addresses: [192.0.2.7 - 192.0.2.11, x]"),
                pool("theirs", "addresses: [198.51.100.0/24]"),
                pool("elsewhere", "addresses: [198.51.101.0/24]"),
                pool("silent", "addresses: [198.51.102.0/24], announce: false"),
                advertisement("a", "ipAddressPools: [mine, silent]"),
                advertisement("b", "ipAddressPools: [theirs], peers: [other]"),
                advertisement("c", "ipAddressPools: [elsewhere], nodeSelectors: [{matchLabels: {rack: a}}]"));
        assertThat(frr(cluster, ROUTER))
                .contains(
                        "router bgp 65000\n",
                        "remote-as 4200000001\n",
                        "--bgp_port 1179",
                        "password s3cret#;%s\n",
                        "timers 5 30\n",
                        "receive-interval 90\n  transmit-interval 70\n  detect-multiplier 5\n",
                        "neighbor 10.254.0.12 peer-group",
                        "permit 192.0.2.7/32\n",
                        "permit 192.0.2.8/30 le 32\n",
                        "! bgp listen range 10.254.0.0/16 peer-group fairlead\n",
                        "bgpd=yes and bfdd=yes")
                .doesNotContain("10.254.0.11", "198.51.", "graceful-restart", "maximum-paths");
        assertThat(bird(cluster, ROUTER))
                .contains(
                        "local 10.254.0.1 port 1179 as 65000;",
                        "password \"s3cret#;%s\";",
                        "hold time 30;\n  keepalive time 5;",
                        "min rx interval 90 ms; min tx interval 70 ms; multiplier 5;",
                        "graceful restart off;",
                        "neighbor 10.254.0.12 as 4200000001;",
                        "[ 192.0.2.7/32+, 192.0.2.8/30+ ]",
                        "neighbor range 10.254.0.0/16 as 4200000001;")
                .doesNotContain("10.254.0.11", "198.51.");
    }

    @Test
    void itAcceptsLeasesSuffixesAndAnAggregateOverTwoEntries() {
        Sample cluster = new Sample(
                Sample.resource(
                        IPAddressPool.class,
                        "home",
                        "spec: {dhcp: {interface: eth1}, ipv6Suffixes: ['::100-::1ff']}\nstatus: {ipv6Prefixes: ['2001:db8::/64']}"),
                pool("joined", "addresses: [192.0.2.100-192.0.2.255, 192.0.2.0/25]"));
        assertThat(bird(cluster, ROUTER))
                .contains("[ 172.16.0.0/24+, 192.0.2.0/24+ ]", "[ 2001:db8::100/120+ ]", "when that changes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a\\\"; }\\nprotocol static evil { \\\"", "a\\nno router bgp evil", "evil\\r", "evil\\u001b[2J"})
    void aPasswordThatWouldBecomeCommandsIsNotPrinted(String escaped) {
        Sample cluster = withPeer("password: \"" + escaped + "\"");
        assertThat(Stream.of(frr(cluster, ROUTER), bird(cluster, ROUTER)))
                .allSatisfy(config -> assertThat(config)
                        .contains("cannot be written here", "PUT-THE-PASSWORD-HERE")
                        .doesNotContain("evil"));
    }

    @Test
    void aPasswordInASecretGetsAPlaceholder() {
        assertThat(frr(withPeer("passwordSecret: {name: \"key\\nexit\"}"), ROUTER))
                .contains("the Secret \"key exit\"", "password PUT-THE-PASSWORD-HERE\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sourceAddress: 10.254.7.7 | neighbor 10.254.7.7 peer-group fairlead
            ebgpMultiHop: true        | neighbor fairlead ebgp-multihop
            holdTime: "0"             | neighbor fairlead timers 0 0
            connectTime: 3s           | update-delay 30 5
            """)
    void eachSettingHasItsLine(String field, String line) {
        assertThat(frr(withPeer(field), ROUTER).lines().map(String::strip)).contains(line);
    }

    @Test
    void aRouterOnASecondNetworkHasTheNodesAddressesThereAsNeighbours() {
        assertThat(frr(new Sample(), "--bgp=172.16.0.1"))
                .contains("neighbor 172.16.0.11 ", "neighbor 172.16.0.12 ", "range 172.16.0.0/24")
                .doesNotContain("10.254.0.11", "multihop");
    }

    @Test
    void aRouterWithAPeerForEachRackUsesThePathsOfBoth() {
        String spec = "myASN: %d, peerASN: 9, peerAddress: 10.254.0.1, nodeSelectors: [{matchLabels: {rack: %s}}]";
        assertThat(frr(new Sample(peer("a", spec.formatted(1, "a")), peer("b", spec.formatted(2, "b"))), ROUTER))
                .contains("multipath-relax", "fairlead_2 remote-as 2", "10.254.0.12 peer-group fairlead_2\n")
                .containsOnlyOnce("router bgp");
    }

    @Test
    void eachRouterGetsAPartAndItsTwoAddressesShareOne() {
        assertThat(bird(new Sample(), "--bgp=10.254.0.1,10.254.0.2,fd00::1,fd00::2"))
                .containsSubsequence(
                        "router at 10.254.0.1 and fd00::1",
                        "local 10.254.0.1 ",
                        "local fd00::1 ",
                        "router at 10.254.0.2 and fd00::2",
                        "local 10.254.0.2 ",
                        "local fd00::2 ");
    }
}
