package io.fairlead.cli.init;

import static io.fairlead.cli.init.Sample.advertisement;
import static io.fairlead.cli.init.Sample.peer;
import static io.fairlead.cli.init.Sample.pool;
import static io.fairlead.cli.init.Sample.profile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.model.text.UserError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code init --bgp} adds to a cluster. */
class BgpProposalTest {
    private static final String FIRST = "--bgp=10.254.0.1 --addresses=192.0.2.0/24 --nodes-as=65001 --bfd-interval=100";

    @Test
    void aNewPoolAvoidsTheNodesAndThePodsNetworks() {
        assertThat(new Sample().apply("--bgp=10.254.0.1"))
                .last()
                .asString()
                .contains("addresses:[192.168.254.0/24,fd46:4169:726c::/112]");
    }

    @ParameterizedTest
    @ValueSource(strings = {FIRST, "--bgp=10.254.0.1", "--bgp=10.254.0.1,fd00::1 --bgp=10.9.0.1 --bfd-interval=0"})
    void theSameCommandAddsNothingTheSecondTime(String flags) {
        Sample cluster = new Sample();
        assertThat(cluster.apply(flags)).isNotEmpty();
        assertThat(cluster.apply(flags)).isEmpty();
        assertThat(cluster.propose(flags).draft().faults()).isEmpty();
    }

    @Test
    void aSecondRouterGetsAPeerLikeTheFirstAndTheSamePools() {
        Sample cluster = new Sample(pool("lan", "addresses: [10.254.9.0/28]"));
        cluster.apply(FIRST);
        BgpProposal second = cluster.propose("--bgp=10.254.0.2");
        assertThat(second.routerConfig(RouterConfig.Make.frr))
                .contains("permit 192.0.2.0/24", "IPAddressPool \"lan\" is not advertised to 10.254.0.2")
                .doesNotContain("10.254.9.0");
        assertThat(cluster.apply("--bgp=10.254.0.2"))
                .containsExactly(
                        "BGPPeer router-2 {myASN:65001,peerASN:64512,peerAddress:10.254.0.2,bfdProfile:router}");
    }

    @Test
    void theNodesOwnAddressesAreNothingToAdvertise() {
        assertThat(new Sample(pool("nodes", "nodeAddresses: {}")).apply("--bgp=10.254.0.1"))
                .isEqualTo(new Sample().apply("--bgp=10.254.0.1"));
    }

    @Test
    void anAddressInUseOutsideTheNodesSubnetsIsStillAnswered() {
        Sample cluster =
                new Sample(pool("used", "addresses: [203.0.113.0/24]"), pool("idle", "addresses: [192.0.2.0/24]"));
        assertThat(cluster.apply("--bgp=10.254.0.1"))
                .containsSubsequence(
                        "L2Advertisement answered {ipAddressPools:[used]}",
                        "BGPAdvertisement router {ipAddressPools:[idle,used],mode:ECMP}");
    }

    @Test
    void namesThatAreTakenAndAProfileThatIsInUseAreLeftAlone() {
        Sample cluster = new Sample();
        cluster.apply(FIRST);
        assertThat(cluster.apply("--bgp=10.9.0.1 --addresses=198.51.100.0/24 --bfd-interval=200"))
                .containsExactly(
                        "BFDProfile router-2 {receiveInterval:200,transmitInterval:200,detectMultiplier:3}",
                        "BGPPeer router-2 {myASN:65001,peerASN:64512,peerAddress:10.9.0.1,bfdProfile:router-2,ebgpMultiHop:true}",
                        "BGPAdvertisement router-2 {ipAddressPools:[routed-2],peers:[router-2],mode:ECMP}",
                        "IPAddressPool routed-2 {addresses:[198.51.100.0/24],avoidBuggyIPs:true}");
    }

    @Test
    void aPoolThatIsKeptFromANewRouterIsNamedAndIsAdvertisedOnRequest() {
        Sample cluster = new Sample(
                pool("edge", "addresses: [192.0.2.0/24]"),
                peer("tor", "myASN: 1, peerASN: 2, peerAddress: 10.254.0.1"),
                advertisement("ad", "peers: [tor]"));
        assertThat(cluster.propose("--bgp=10.254.0.2").draft().notes())
                .anyMatch(note -> note.endsWith("add \"router\" to the peers of BGPAdvertisement \"ad\"."));
        assertThat(cluster.apply("--bgp=10.254.0.2"))
                .containsExactly("BGPPeer router {myASN:1,peerASN:2,peerAddress:10.254.0.2}");
        assertThat(cluster.apply("--bgp=10.254.0.2 --addresses=192.0.2.0/24"))
                .containsExactly("BGPAdvertisement router {ipAddressPools:[edge],peers:[router],mode:ECMP}");
        assertThat(cluster.propose("--bgp=10.254.0.2 --addresses=192.0.2.0/23")
                        .draft()
                        .faults())
                .singleElement()
                .asString()
                .contains("belongs to IPAddressPool \"edge\"");
    }

    @Test
    void aRouterThatHasAPeerKeepsItUnlessTheUserSaysOtherwise() {
        Sample cluster = new Sample(
                pool("edge", "addresses: [192.0.2.0/24]"),
                advertisement("ad", ""),
                profile("router", ""),
                peer("tor", "myASN: 1, peerASN: 2, peerAddress: ' FD00:0::1', holdTime: 9s, bfdProfile: router"));
        assertThat(cluster.apply("--bgp=fd00::1 --nodes-as=1 --bfd-interval=300"))
                .isEmpty();
        String contrary = "--bgp=fd00::1 --router-as=7 --bfd-interval=50";
        assertThat(cluster.propose(contrary).draft().faults())
                .singleElement()
                .asString()
                .contains("\"tor\"", "--router-as and --bfd-interval", "--overwrite");
        assertThat(cluster.apply(contrary)).isEmpty();
        assertThat(cluster.apply(contrary + " --overwrite"))
                .containsExactly(
                        "BFDProfile router-2 {receiveInterval:50,transmitInterval:50,detectMultiplier:3}",
                        "BGPPeer tor {myASN:1,peerASN:7,peerAddress: FD00:0::1,holdTime:9s,bfdProfile:router-2}");
    }

    @ParameterizedTest
    @CsvSource({
        "--bgp=10.254.0.1, 1, 1",
        "'--bgp=10.254.0.1,10.254.0.2 --bgp=10.254.0.1', 2, 2",
        "--bgp=fd00::1 --bgp=10.254.0.1, 2, 0"
    })
    void aSessionCarriesBothFamiliesUnlessEachHasItsOwn(String flags, int peers, int withBoth) {
        assertThat(new Sample().apply(flags))
                .filteredOn(line -> line.startsWith("BGPPeer"))
                .hasSize(peers)
                .filteredOn(line -> line.contains("dualStackAddressFamily"))
                .hasSize(withBoth);
    }

    @ParameterizedTest
    @CsvSource({
        "--bgp=10.254.0.11 --nodes-as=1, is a node's address",
        "--bgp=fe80::1 --nodes-as=1, set interface",
        "--bgp=10.254.0.3, with --nodes-as",
        "--bgp=10.254.0.2, there is no BFDProfile"
    })
    void aRouterThatCannotBeSetUpIsRefusedWithTheCause(String flags, String cause) {
        Sample cluster = new Sample(
                peer("one", "myASN: 1, peerASN: 9, peerAddress: 10.254.0.1"),
                peer("two", "myASN: 2, peerASN: 9, peerAddress: 10.254.0.2, bfdProfile: gone"));
        assertThatThrownBy(() -> cluster.propose(flags))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }
}
