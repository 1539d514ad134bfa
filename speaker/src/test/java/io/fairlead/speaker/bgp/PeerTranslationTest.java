package io.fairlead.speaker.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.bgp.PeerReport;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.Standing;
import io.fairlead.model.addresses.Family;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerTranslationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                | false | a TTL of 255, so set ebgpMultiHop
            {}                | true  | let UDP 4784 through.
            {minimumTtl: 254} | true  | a TTL below 254, and BIRD sends with 64
            """)
    void unansweredBfdNamesThePortAndTheTtl(String profile, boolean multihop, String words) {
        NodePeer peer = new KubernetesSerialization().unmarshal("name: tor\nbfd: " + profile, NodePeer.class);
        PeerReport report = new PeerReport(
                new Standing(true, Set.of(Family.IPv4), 0, null, false, 0),
                new PeerReport.Bfd(BfdState.Down, multihop, null));
        assertThat(PeerTranslation.session("a", peer, report, false).message()).isNull();
        assertThat(PeerTranslation.session("a", peer, report, true).message()).contains(words);
    }
}
