package io.fairlead.examples.haproxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrontendsTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final Address IPV4 = new Address("192.0.2.5", "IPv4");
    private static final Address IPV6 = new Address("2001:db8::5", "IPv6");
    private static final List<Node> NODES = List.of(
            node("a", "{type: ExternalIP, address: 203.0.113.1}, {type: InternalIP, address: 10.0.0.1}"),
            node("b", "{type: InternalIP, address: 'fd00::2'}"),
            node("c", "{type: InternalIP, address: '10.0.0.3 backup'}"));

    private static Node node(String name, String addresses) {
        return YAML.unmarshal(
                "---\n{metadata: {name: %s}, status: {addresses: [%s]}}".formatted(name, addresses), Node.class);
    }

    private static Service service(String spec) {
        String ports = spec.startsWith("ports") ? "" : "ports: [{name: \"a\\nb\", port: 80, nodePort: 30080}], ";
        return YAML.unmarshal("---\n{metadata: {name: web}, spec: {%s%s}}".formatted(ports, spec), Service.class);
    }

    @Test
    void writesEverySettingThatHaproxyCanHonour() {
        Service service = service("ipFamilies: [IPv4, IPv6], sessionAffinity: ClientIP, healthCheckNodePort: 30100");
        service.getMetadata()
                .getAnnotations()
                .put("service.beta.kubernetes.io/load-balancer-source-ranges", "10.0.0.0/8, FD00::/8");
        assertThat(Frontends.of("shop.web", service, NODES, List.of(IPV4, IPV6)))
                .isEqualTo(new Frontends("""
                        listen shop.web:80
                          bind 192.0.2.5:80
                          bind [2001:db8::5]:80
                          balance source
                          acl allowed src 10.0.0.0/8
                          acl allowed src fd00::/8
                          tcp-request connection reject unless allowed
                          option httpchk GET /healthz
                          server a:10.0.0.1:30080:30100 10.0.0.1:30080 check port 30100
                          server b:fd00::2:30080:30100 [fd00::2]:30080 check port 30100
                        """, Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ports: [{port: 80, nodePort: 30080, protocol: SCTP}]         | UnsupportedProtocol
            ports: [{port: 80}]                                          | NodePortsRequired
            ipFamilies: [IPv6]                                           | FamilyUnavailable
            ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack   | FamilyUnavailable
            ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack    |
            loadBalancerIP: 192.0.2.6                                    | InvalidAddress
            loadBalancerIP: 192.0.2.5                                    |
            loadBalancerSourceRanges: [010.0.0.0/8]                      | InvalidSourceRange
            loadBalancerSourceRanges: [10.0.0.0/33]                      | InvalidSourceRange
            loadBalancerSourceRanges: ["10.0.0.0/8 -f ranges"]           | InvalidSourceRange
            loadBalancerSourceRanges: [0.0.0.0/0]                        |
            """)
    void refusesWhatItCannotHonour(String spec, String reason) {
        Frontends frontends = Frontends.of("shop.web", service(spec), NODES, List.of(IPV4));
        assertThat(frontends.refusal().map(Frontends.Refusal::reason)).isEqualTo(Optional.ofNullable(reason));
        assertThat(frontends.config().isEmpty()).isEqualTo(reason != null);
    }

    @Test
    void aServiceWithNoServerSaysSo() {
        assertThat(Frontends.of("shop.web", service(""), NODES.subList(1, 3), List.of(IPV4))
                        .refusal())
                .map(Frontends.Refusal::reason)
                .contains("NoEligibleNode");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                       | lb:7490  | HAPROXY_ADDRESSES
            lb.example.com           | lb:7490  | HAPROXY_ADDRESSES
            0.0.0.0                  | lb:7490  | HAPROXY_ADDRESSES
            192.0.2.5,192.0.2.6      | lb:7490  | HAPROXY_ADDRESSES
            192.0.2.5                | lb       | HAPROXY_AGENT
            192.0.2.5                | lb:74900 | HAPROXY_AGENT
            ' 192.0.2.5, FD00::5 '   | lb:7490  | needs tls.crt, tls.key and ca.crt
            """)
    void aWrongSettingIsNamed(String addresses, String agent, String cause, @TempDir Path empty) {
        Map<String, String> settings =
                Map.of("HAPROXY_ADDRESSES", addresses, "HAPROXY_AGENT", agent, "HAPROXY_CREDENTIALS", empty.toString());
        assertThatThrownBy(() -> new HaproxyProvider(settings)).hasMessageContaining(cause);
    }

    @Test
    void theProviderUsesOnlyThePublicInterface() throws IOException {
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/fairlead/examples/haproxy"))) {
            for (Path source : sources.toList()) {
                assertThat(source)
                        .content()
                        .doesNotContainPattern("io\\.fairlead\\.(?!operator\\.provider\\.|examples\\.)");
            }
        }
    }
}
