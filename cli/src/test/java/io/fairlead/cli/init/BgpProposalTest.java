package io.fairlead.cli.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.UserError;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BgpProposalTest {
    private static final List<Subnet> INTERFACES = Stream.of(
                    "10.254.0.11/16", "10.254.0.12/16", "172.16.0.11/24", "172.16.0.12/24")
            .map(Subnet::parse)
            .toList();

    private static BgpProposal propose(String router, Map<String, List<String>> pools) {
        LanSurvey lan = new LanSurvey(
                List.of(Ip.parse("10.254.0.11"), Ip.parse("10.254.0.12")),
                INTERFACES,
                List.of(),
                List.of(Subnet.parse("172.31.0.0/16")),
                pools,
                false);
        return new BgpProposal(new BgpProposal.Wishes(Ip.parse(router), 64_512, 64_513, 300, 5, List.of()), lan);
    }

    @Test
    void aNewPoolAvoidsTheNodesAndThePodsNetworks() {
        assertThat(propose("10.254.0.1", Map.of())
                        .draft()
                        .pools()
                        .getFirst()
                        .getSpec()
                        .addresses())
                .containsExactly("192.168.254.0/24");
    }

    @Test
    void theRouterAcceptsExactlyThePoolsThatExist() {
        BgpProposal proposal =
                propose("10.254.0.1", Map.of("lan", List.of("192.0.2.7 - 192.0.2.11"), "broken", List.of("x")));
        assertThat(proposal.draft().pools()).isEmpty();
        assertThat(proposal.routerConfig().in(RouterConfig.Make.frr))
                .contains("permit 192.0.2.7/32\n", "permit 192.0.2.8/30 le 32\n");
        assertThat(proposal.routerConfig().in(RouterConfig.Make.bird)).contains("[ 192.0.2.7/32+, 192.0.2.8/30+ ]");
    }

    @Test
    void aRouterOnASecondNetworkHasTheNodesAddressesThereAsNeighbours() {
        assertThat(propose("172.16.0.1", Map.of()).routerConfig().nodes())
                .map(Ip::toString)
                .containsExactly("172.16.0.11", "172.16.0.12");
    }

    @ParameterizedTest
    @CsvSource({"10.254.0.11, is a node's address", "fd00::1, No node has an IPv6 address"})
    void aRouterThatCannotBeOneIsRefused(String router, String cause) {
        assertThatThrownBy(() -> propose(router, Map.of()))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }
}
