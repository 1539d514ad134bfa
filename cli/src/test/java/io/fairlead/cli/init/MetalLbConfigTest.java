package io.fairlead.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.kube.readers.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetalLbConfigTest {
    private static final String LAN = """
            address-pools:
            - name: lan
              protocol: layer2
              addresses:
              - 10.0.0.1-10.0.0.9
            """;

    private static String configMap(String name, String config) {
        return "apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: metallb-system, name: %s}\ndata:\n  config: |\n%s"
                .formatted(name, config.indent(4));
    }

    private static Draft translate(String... documents) {
        return MetalLbTranslation.of(MetalLbFiles.parse(
                "metallb.yaml", String.join("---\n", documents).getBytes(UTF_8)));
    }

    private static List<String> names(Draft draft) {
        return draft.pools().stream().map(pool -> pool.getMetadata().getName()).toList();
    }

    static Stream<String> forms() {
        return Stream.of(
                LAN,
                configMap("config", LAN),
                configMap("my-release-metallb", LAN),
                "\uFEFF" + configMap("config", LAN).replace("\n", "\r\n"),
                configMap("config", LAN).replace("config: |", "config:").replace("ConfigMap", "configmap"),
                "kind: List\nitems:\n-\n" + configMap("config", LAN).indent(2) + "-\n"
                        + configMap("other", "colour: [").indent(2),
                "{\"kind\": \"ConfigMap\", \"data\": {\"config\": \"%s\"}}".formatted(LAN.replace("\n", "\\r\\n")),
                "Address-Pools: [{Name: ' LAN ', PROTOCOL: ' Layer2', Addresses: [' 10.0.0.1 - 10.0.0.9 ']}]");
    }

    @ParameterizedTest
    @MethodSource("forms")
    void everyFormGivesTheSameAnnouncedPool(String form) {
        Draft draft = translate(form);
        assertThat(names(draft)).containsExactly("lan");
        assertThat(draft.pools().getFirst().getSpec())
                .isEqualTo(new PoolSpec(
                        List.of("10.0.0.1-10.0.0.9"), null, null, null, null, null, null, true, null, List.of(), null));
        assertThat(draft.notes()).hasSize(2).first().asString().startsWith("Read ");
        assertThat(draft.faults()).isEmpty();
    }

    @Test
    void keepsEveryFieldAndTranslatesBgp() {
        Draft draft = translate("""
                peers: [{peer-address: 10.0.0.1, my-asn: 1, peer-asn: 2, password: hunter2, node-selectors: [{match-labels: {hold-time: a}}]}]
                bgp-communities: {quiet: "65535:65282"}
                bfd-profiles: [{name: fast, receive-interval: 50}]
                address-pools:
                - name: routed
                  protocol: BGP
                  addresses: [10.1.0.0/24, "FD00::/120"]
                  auto-assign: no
                  avoid-buggy-ips: "True"
                  bgp-advertisements: [{localpref: 100}]
                  vlan: 7
                """);
        assertThat(draft.pools())
                .extracting(IPAddressPool::getSpec)
                .containsExactly(new PoolSpec(
                        List.of("10.1.0.0/24", "fd00::/120"),
                        false,
                        true,
                        null,
                        null,
                        null,
                        null,
                        true,
                        null,
                        List.of(),
                        null));
        assertThat(draft.settings())
                .map(setting -> setting.getMetadata().getName()
                        + Json.MAPPER
                                .valueToTree(setting)
                                .path("spec")
                                .toString()
                                .replace("\"", ""))
                .containsExactly(
                        "communities{communities:[{name:quiet,value:65535:65282}]}",
                        "fast{receiveInterval:50}",
                        "peer-1{myASN:1,peerASN:2,peerAddress:10.0.0.1,nodeSelectors:[{matchLabels:{hold-time:a}}],password:hunter2,dualStackAddressFamily:true}",
                        "routed-1{ipAddressPools:[routed],localPref:100}");
        assertThat(String.join("\n", draft.notes()))
                .contains("\"vlan\" is not supported")
                .doesNotContain("hunter2");
        assertThat(draft.faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: b, protocol: layer2, addresses: [10.0.1.9-10.0.1.1]}                  | ends before it starts
            {name: b, protocol: layer2, addresses: [null]}                               | must be a CIDR
            {name: b, protocol: layer2, addresses: 10.0.1.1}                             | a list of 1 to 256
            {name: b, protocol: layer2, addresses: []}                                   | a list of 1 to 256
            {name: b, protocol: layer2, addresses: [10.0.1.1], auto-assign: maybe}       | auto-assign must be true or false
            {name: b, protocol: rip, addresses: [10.0.1.1]}                              | layer2 or bgp
            {name: b, addresses: [10.0.1.1]}                                             | layer2 or bgp
            {name: b, Name: c, protocol: layer2, addresses: [10.0.1.1]}                  | "Name" twice
            {name: lan, protocol: layer2, addresses: [10.0.1.1]}                         | the same name
            {protocol: layer2, addresses: [10.0.1.1]}                                    | Pool 2 of the config text is left out: it has no name
            10.0.1.1                                                                     | needs the fields
            """)
    void oneBadPoolIsNamedAndHoldsUpNoOther(String pool, String cause) {
        Draft draft = translate(LAN + "- " + pool + "\n- {name: z, protocol: layer2, addresses: [10.0.2.1]}");
        assertThat(draft.faults()).singleElement().asString().contains(cause);
        assertThat(draft.pools())
                .flatExtracting(each -> each.getSpec().addresses())
                .containsExactly("10.0.0.1-10.0.0.9", "10.0.2.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "'-'"})
    void saysThatMinikubesAddOnWasNeverConfigured(String range) {
        Draft draft = translate(configMap("config", LAN.replace("10.0.0.1-10.0.0.9", range)));
        assertThat(draft.pools()).isEmpty();
        assertThat(draft.faults()).singleElement().asString().contains("never configured", "fairlead init");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'address-pools: ['       | The key config of ConfigMap "metallb-system/config" is not valid YAML at line
            address-pools: {name: a} | must be a list
            address-pools: []        | no ConfigMap with address-pools
            ''                       | no ConfigMap with address-pools
            """)
    void aConfigMapWithNoUsablePoolIsAFaultThatHoldsUpNoOther(String config, String cause) {
        assertThat(translate(configMap("config", config)).faults())
                .singleElement()
                .asString()
                .contains(cause);
        assertThat(names(translate(configMap("config", config), LAN))).containsExactly("lan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Office_LAN 2 | office-lan-2
            a..b         | a-b
            _lan_        | lan-2
            LAN          | lan-2
            办公室       | pool
            """)
    void aNameThatNoObjectCanHaveIsChangedAndTakesNoOtherPools(String typed, String name) {
        Draft draft = translate(
                "address-pools: [{name: '%s', protocol: layer2, addresses: [10.0.1.1]}]\n".formatted(typed), LAN);
        assertThat(draft.pools())
                .extracting(pool ->
                        pool.getMetadata().getName() + " " + pool.getSpec().addresses())
                .containsExactlyInAnyOrder("lan [10.0.0.1-10.0.0.9]", name + " [10.0.1.1]");
        assertThat(draft.notes()).anyMatch(note -> note.contains("is named \"" + name + "\""));
    }

    @Test
    void shortensANameThatIsTooLong() {
        assertThat(names(translate(LAN.replace("lan", "a".repeat(254))))).containsExactly("a".repeat(240));
    }

    @Test
    void ipAddressPoolsWinOverAConfigMapThatWasLeftBehind() {
        Draft draft = translate(
                configMap("config", LAN),
                "{apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: new}, spec: {addresses: [10.0.0.1]}}");
        assertThat(names(draft)).containsExactly("new");
        assertThat(draft.notes()).anyMatch(note -> note.startsWith("Left out ConfigMap \"metallb-system/config\""));
        assertThat(draft.faults()).isEmpty();
    }
}
