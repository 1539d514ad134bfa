package io.fairlead.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.ServiceAllocation;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.UserError;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetalLbTranslationTest {
    private static final String LAN =
            object("IPAddressPool", "name: lan, labels: {tier: edge}", "{addresses: [10.0.0.0/28]}");

    private static String object(String kind, String metadata, String spec) {
        return "---\napiVersion: metallb.io/v1beta1\nkind: %s\nmetadata: {%s}\nspec: %s\n"
                .formatted(kind, metadata, spec);
    }

    private static Draft translate(String yaml) {
        return translate(yaml.getBytes(UTF_8));
    }

    private static Draft translate(byte[] content) {
        return MetalLbTranslation.of(MetalLbFiles.parse("metallb.yaml", content));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            L2Advertisement  |                                                          |
            L2Advertisement  | {ipAddressPools: [lan]}                                  |
            L2Advertisement  | {ipAddressPoolSelectors: [{matchLabels: {tier: edge}}]}  |
            L2Advertisement  | {ipAddressPoolSelectors: [{matchLabels: {tier: other}}]} | false
            L2Advertisement  | {ipAddressPools: [other]}                                | false
            L2Advertisement  | {nodeSelectors: broken}                                  | false
            BGPAdvertisement | {ipAddressPools: [lan]}                                  |
            """)
    void announcesOnlyWhatMetalLbAnnounced(String kind, String spec, Boolean announce) {
        assertThat(translate(LAN + object(kind, "name: ad", spec))
                        .pools()
                        .getFirst()
                        .getSpec()
                        .announce())
                .isEqualTo(announce);
    }

    @Test
    void keepsEveryFieldAsKubectlWouldHaveReadIt() {
        Draft draft = translate(
                object(
                        "IPAddressPool",
                        "name: lan",
                        "{addresses: [' 10.0.0.1 - 10.0.0.9', 'FD00::/120'], autoAssign: no, avoidBuggyIPs: True, serviceAllocation: {priority: 5, namespaces: [shop]}}"));
        assertThat(draft.pools().getFirst().getSpec())
                .isEqualTo(new PoolSpec(
                        List.of("10.0.0.1-10.0.0.9", "fd00::/120"),
                        false,
                        true,
                        new ServiceAllocation(5, List.of("shop"), List.of(), List.of()),
                        null,
                        false,
                        null,
                        true,
                        null,
                        List.of(),
                        null));
    }

    @Test
    void saysHowACidrWithHostBitsWillBeRead() {
        Draft draft = translate(object("IPAddressPool", "name: lan", "{addresses: [10.0.0.240/24]}"));
        assertThat(draft.pools().getFirst().getSpec().addresses()).containsExactly("10.0.0.240/24");
        assertThat(draft.notes()).anyMatch(note -> note.contains("read as 10.0.0.240-10.0.0.255"));
    }

    @Test
    void namesWhatIsUnsupported() {
        Draft draft = translate(LAN
                + object("BFDProfile", "name: fast", "{echoMode: true}")
                + object("L2Advertisement", "name: ad", "{vlan: 7}")
                + object("BGPPeer", "name: red", "{myASN: 1, peerASN: 2, peerAddress: 10.0.0.1, vrf: red}"));
        assertThat(String.join("\n", draft.notes()))
                .contains("the field \"echoMode\" is not supported", "the field \"vlan\" is not supported");
        assertThat(draft.faults()).containsExactly("BGPPeer \"red\" is left out: Fairlead cannot peer inside a VRF.");
    }

    @Test
    void translatesTheBgpKindsAsMetalLbsOwnToolsWriteThem() {
        Draft draft = translate(LAN
                + object("BGPAdvertisement", "name: ad", "{aggregationLength: 24, communities: [quiet], peers: [tor]}")
                + object(
                        "BGPPeer",
                        "name: tor",
                        "{myASN: 4200000001, peerASN: 0, dynamicASN: external, interface: eth1, holdTime: 1m30s, keepaliveTime: 0s, passwordSecret: {}}")
                + object(
                        "BGPPeer",
                        "name: up",
                        "{myASN: 1, peerASN: 2, peerAddress: 10.0.0.1, passwordSecret: {name: key, namespace: metallb-system}}")
                + object("Community", "name: all", "{communities: [{name: quiet, value: '65535:65282'}]}"));
        assertThat(draft.settings())
                .map(setting ->
                        Json.MAPPER.valueToTree(setting).path("spec").toString().replace("\"", ""))
                .containsExactly(
                        "{communities:[{name:quiet,value:65535:65282}]}",
                        "{myASN:4200000001,dynamicASN:external,interface:eth1,holdTime:1m30s}",
                        "{myASN:1,peerASN:2,peerAddress:10.0.0.1,passwordSecret:{name:key}}",
                        "{peers:[tor],aggregationLength:24,communities:[quiet]}");
        assertThat(draft.notes()).anyMatch(note -> note.contains("copy the Secret \"key\""));
        assertThat(draft.faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IPAddressPool   | name: bad | {addresses: [10.0.1.9-10.0.1.1]}                  | ends before it starts
            IPAddressPool   | name: bad | {addresses: [null]}                               | spec.addresses[0] is empty
            IPAddressPool   | name: bad |                                                   | 1 to 256 entries
            IPAddressPool   | name: bad | {addresses: [10.0.1.1], autoAssign: maybe}        | spec.autoAssign is empty or of the wrong type
            IPAddressPool   | name: lan | {addresses: [10.0.1.1]}                           | the same name
            IPAddressPool   | uid: x    | {addresses: [10.0.1.1]}                           | no metadata.name
            L2Advertisement | name: bad | {nodeSelectors: [{matchExpressions: [{key: a}]}]} | a key and an operator
            IPAddressPool   | name: a b | {addresses: [10.0.1.1]}                           | dashes and dots
            IPAdressPool    | name: bad | {addresses: [10.0.1.1]}                           | Check the spelling
            AddressPool     | name: old | {}                                                | retired
            """)
    void oneBadObjectIsNamedAndHoldsUpNoOther(String kind, String metadata, String spec, String cause) {
        Draft draft = translate(LAN + object(kind, metadata, spec));
        assertThat(draft.faults()).singleElement().asString().contains(cause);
        assertThat(draft.pools())
                .extracting(pool -> pool.getSpec().addresses())
                .containsExactly(List.of("10.0.0.0/28"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void readsWhatWindowsSaves(String encoding) {
        byte[] content = ("\uFEFF" + LAN.replace("\n", "\r\n")).getBytes(Charset.forName(encoding));
        assertThat(translate(content).pools().getFirst().getSpec().addresses()).containsExactly("10.0.0.0/28");
    }

    @Test
    void refusesAFileThatIsBrokenOrTooLarge() {
        assertThatThrownBy(() -> translate(LAN + "spec: {}\n"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("line 6: found duplicate key");
        assertThatThrownBy(() -> translate(new byte[MetalLbFiles.MAX_FILE_BYTES + 1]))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("larger than 3 MiB");
    }
}
