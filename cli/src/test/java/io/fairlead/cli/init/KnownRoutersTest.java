package io.fairlead.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownRoutersTest {
    private static final String RACK_A = "nodeSelectors: [{matchLabels: {rack: a}}]";
    private static final String METALLB = """
            - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: a}, spec: {addresses: [10.0.0.1]}}
            - {apiVersion: metallb.io/v1beta1, kind: BGPAdvertisement, metadata: {name: a}, spec: {peers: [tor]}}
            - {apiVersion: metallb.io/v1beta2, kind: BGPPeer, metadata: {name: tor}, spec: {myASN: 1, peerASN: 2, peerAddress: 'fd00::1', %s}}
            """.formatted(RACK_A);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            old | fd00::1     | nodeSelectors: [{matchLabels: {rack: a}}] | old | 0
            old | FD00:0:0::1 | holdTime: 9s                              | old | 1
            old | fd00::1     | nodeSelectors: [{matchLabels: {rack: b}}] | tor | 0
            old | fd00::2     | holdTime: 9s                              | tor | 0
            tor | fd00::1     | holdTime: 9s                              | tor | 0
            """)
    void aRouterGetsNoSecondPeerFromTheSameNodes(String name, String address, String more, String used, int faults) {
        BGPPeer known = Sample.peer(name, "myASN: 1, peerASN: 2, peerAddress: '%s', %s".formatted(address, more));
        Draft draft = new KnownRouters(List.of(known), List.of(Map.of("rack", "a"), Map.of("rack", "b")))
                .leaveOutOf(MetalLbTranslation.of(MetalLbFiles.parse("metallb.yaml", METALLB.getBytes(UTF_8))));
        Resources kept = new Resources(draft.settings());
        assertThat(kept.all(BGPPeer.class)).hasSize(used.equals("tor") ? 1 : 0);
        assertThat(kept.all(BGPAdvertisement.class).getFirst().getSpec().peers())
                .containsExactly(used);
        assertThat(draft.faults()).hasSize(faults);
    }
}
