package io.fairlead.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.kube.readers.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What MetalLB's files meant to MetalLB, they mean after the translation. */
class MetalLbMeaningTest {
    private static final String POOL = object("IPAddressPool", "name: lan", "addresses: [10.0.0.0/28, 'fd00::/120']");
    private static final String PEER = "myASN: 1\npeerASN: 2\npeerAddress: 10.0.1.1\n";

    private static String object(String kind, String metadata, String spec) {
        return "---\napiVersion: metallb.io/v1beta1\nkind: %s\nmetadata: {%s}\nspec:\n%s"
                .formatted(kind, metadata, spec.indent(2));
    }

    private static String oldConfig(String peerFields) {
        return """
                bgp-communities:
                  quiet: 64501:1
                address-pools:
                - name: 1.10
                  protocol: bgp
                  addresses: [10.0.0.0/28]
                  bgp-advertisements:
                  - communities:
                    - 64501:59
                peers:
                - my-asn: 1
                  peer-address: 10.0.1.1
                """ + peerFields.indent(2);
    }

    private static Draft translate(String yaml) {
        return MetalLbTranslation.of(MetalLbFiles.parse("metallb.yaml", yaml.getBytes(UTF_8)));
    }

    private static JsonNode specOf(String kind, Draft draft) {
        assertThat(draft.faults()).isEmpty();
        return Stream.concat(draft.settings().stream(), draft.pools().stream())
                .filter(each -> each.getKind().equals(kind))
                .map(each -> Json.MAPPER.valueToTree(each).path("spec"))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "0s",
                "007",
                "0123",
                "0x1F",
                "1_000",
                "1.10",
                "1e3",
                "12:30",
                "1:2.5",
                ".inf",
                "no",
                "On",
                "y",
                "2024-01-02",
                "123456789012345678901234567890"
            })
    void textStaysAsItWasTyped(String typed) {
        String selector =
                "\n- matchLabels:\n    rack: %1$s\n  matchExpressions:\n  - key: row\n    operator: In\n    values:\n    - %1$s"
                        .formatted(typed);
        for (String file : new String[] {
            POOL + object("BGPPeer", "name: tor", PEER + "password: " + typed + "\nnodeSelectors:" + selector),
            oldConfig("peer-asn: 2\npassword: " + typed + "\nnode-selectors:" + selector)
        }) {
            JsonNode peer = specOf("BGPPeer", translate(file));
            assertThat(Stream.of(
                                    "/password",
                                    "/nodeSelectors/0/matchLabels/rack",
                                    "/nodeSelectors/0/matchExpressions/0/values/0")
                            .map(path -> peer.at(path).asText()))
                    .containsOnly(typed);
        }
    }

    @Test
    void aCommunityIsNoNumberInBaseSixty() {
        Draft current = translate(POOL
                + object("BGPAdvertisement", "name: ad", "communities:\n- 64501:59")
                + object("Community", "name: ours", "communities:\n- name: quiet\n  value: 64501:1"));
        Draft old = translate(oldConfig("peer-asn: 2"));
        for (Draft draft : new Draft[] {current, old}) {
            assertThat(specOf("BGPAdvertisement", draft).at("/communities/0").asText())
                    .isEqualTo("64501:59");
            assertThat(specOf("Community", draft).at("/communities/0/value").asText())
                    .isEqualTo("64501:1");
        }
        assertThat(old.pools().getFirst().getMetadata().getName()).isEqualTo("1.10");
    }

    @ParameterizedTest
    @CsvSource({"0100, 64", "0o100, 64", "0x40, 64", "0b11, 3", "64_512, 64512", "089, 89", "1e3, 1000", "+7.0, 7"})
    void aNumberIsReadAsGoReadsIt(String typed, long meant) {
        String peer = PEER.replace("peerASN: 2", "peerASN: " + typed);
        assertThat(specOf("BGPPeer", translate(POOL + object("BGPPeer", "name: tor", peer)))
                        .path("peerASN")
                        .asLong())
                .isEqualTo(meant);
        assertThat(specOf("BGPPeer", translate(oldConfig("peer-asn: " + typed)))
                        .path("peerASN")
                        .asLong())
                .isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1:30", "65000.1", "1e99", "yes"})
    void aNumberThatTheApiServerRefusedIsRefused(String typed) {
        String peer = PEER.replace("peerASN: 2", "peerASN: " + typed);
        assertThat(translate(POOL + object("BGPPeer", "name: tor", peer)).faults())
                .singleElement()
                .asString()
                .contains("spec.peerASN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            peer-asn: 65000.1                        | /peerASN                         | 65000
            hold-time: 0s                            | /holdTime                        | 0
            hold-time: 1.5m                          | /holdTime                        | 90s
            hold-time: 3500ms                        | /holdTime                        | 3s
            ebgp-multihop: y                         | /ebgpMultiHop                    | true
            ebgp-multihop: Off                       | /ebgpMultiHop                    | false
            node-selectors: [{match-labels: {a: }}]  | /nodeSelectors/0/matchLabels     | {"a":""}
            node-selectors: [{match-labels: {on: a}}] | /nodeSelectors/0/matchLabels    | {"on":"a"}
            """)
    void theOldConfigMapHadRulesOfItsOwn(String field, String path, String meant) {
        String fields = field.startsWith("peer-asn") ? field : field + "\npeer-asn: 2";
        JsonNode value = specOf("BGPPeer", translate(oldConfig(fields))).at(path);
        assertThat(value.isObject() ? value.toString() : value.asText()).isEqualTo(meant);
    }

    @Test
    void theApiServerDroppedALabelWithNoValueFromASelector() {
        Draft draft =
                translate(POOL + object("L2Advertisement", "name: ad", "nodeSelectors: [{matchLabels: {a: , b: c}}]"));
        assertThat(specOf("L2Advertisement", draft).at("/nodeSelectors/0/matchLabels"))
                .hasToString("{\"b\":\"c\"}");
        assertThat(draft.notes()).anyMatch(note -> note.contains("\"a\" has no value"));
    }

    @Test
    void bothFamiliesStayRoutedOrARemarkSaysHow() {
        String old = oldConfig("peer-asn: 2");
        assertThat(specOf("BGPPeer", translate(old)).has("dualStackAddressFamily"))
                .isFalse();
        assertThat(specOf("BGPPeer", translate(old.replace("10.0.0.0/28", "10.0.0.0/28, 'fd00::/120'")))
                        .path("dualStackAddressFamily")
                        .asBoolean())
                .isTrue();

        String current = POOL + object("BGPAdvertisement", "name: ad", "{}") + object("BGPPeer", "name: tor", PEER);
        assertThat(translate(current).notes()).anyMatch(note -> note.contains("dualStackAddressFamily"));
        assertThat(translate(current + object("BGPPeer", "name: six", PEER.replace("10.0.1.1", "fd01::1")))
                        .notes())
                .noneMatch(note -> note.contains("dualStackAddressFamily"));
    }

    @ParameterizedTest
    @CsvSource({"'', true", "enableGracefulRestart: no, false", "enableGracefulRestart: true, false"})
    void saysWhereItTurnsGracefulRestartOn(String field, boolean remarked) {
        assertThat(translate(POOL + object("BGPPeer", "name: tor", PEER + field)).notes().stream()
                        .anyMatch(note -> note.contains("Graceful restart") && note.contains("\"tor\"")))
                .isEqualTo(remarked);
    }

    @Test
    void addressesAreStillSharedAcrossNamespaces() {
        for (String file : new String[] {POOL, oldConfig("peer-asn: 2")}) {
            assertThat(translate(file).pools().getFirst().getSpec().shareAcrossNamespaces())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: metallb.io/v1beta1, kind: MetalLB, metadata: {name: metallb}}",
                "{apiVersion: metallb.io/v1beta1, kind: ServiceL2Status, metadata: {name: l2-x}}",
                "{apiVersion: metallb.io/v1beta1, kind: ConfigurationState, metadata: {name: controller}}",
                "{apiVersion: frrk8s.metallb.io/v1beta1, kind: FRRConfiguration, metadata: {name: extra}}",
                "{apiVersion: example.com/v1, kind: AddressPool, metadata: {name: theirs}}",
                "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [pool.yaml]}",
                "resources: [pool.yaml]",
                "speaker: {frr: {enabled: false}}",
                "[{op: remove, path: /spec/x}]"
            })
    void whatIsNoConfigurationOfMetalLbsIsPassedOver(String document) {
        Draft draft = translate(POOL + "---\n" + document);
        assertThat(draft.faults()).isEmpty();
        assertThat(draft.pools()).hasSize(1);
        assertThat(draft.settings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app.kubernetes.io/instance",
                "app.kubernetes.io/managed-by",
                "argocd.argoproj.io/instance",
                "helm.sh/chart",
                "helm.toolkit.fluxcd.io/name",
                "kustomize.toolkit.fluxcd.io/namespace",
                "kapp.k14s.io/app",
                "applyset.kubernetes.io/part-of",
                "objectset.rio.cattle.io/hash"
            })
    void anotherOwnersLabelIsDroppedAndItsSelectorsStillSelectTheSamePools(String key) {
        String metadata = "name: %s, labels: {tier: edge, %s: %s}, annotations: {meta.helm.sh/release-name: lb}";
        String selecting = "ipAddressPoolSelectors: [{matchLabels: {%s: %s}}]";
        Draft draft = translate(object("IPAddressPool", metadata.formatted("a", key, "lb"), "addresses: [10.0.0.1]")
                + object("IPAddressPool", metadata.formatted("b", key, "other"), "addresses: [10.0.0.2]")
                + object("L2Advertisement", metadata.formatted("ad", key, "lb"), selecting.formatted(key, "lb"))
                + object("BGPAdvertisement", "name: idle", selecting.formatted(key, "none")));
        assertThat(Stream.concat(draft.pools().stream(), draft.settings().stream()))
                .hasSize(3)
                .allSatisfy(each -> {
                    assertThat(each.getMetadata().getLabels()).isEqualTo(Map.of("tier", "edge"));
                    assertThat(each.getMetadata().getAnnotations()).isEmpty();
                });
        assertThat(specOf("L2Advertisement", draft)).hasToString("{\"ipAddressPools\":[\"a\"]}");
        assertThat(draft.pools()).map(pool -> pool.getSpec().announce()).containsExactly(null, false);
        assertThat(draft.notes()).anyMatch(note -> note.contains(key)).anyMatch(note -> note.contains("\"idle\""));
    }
}
