package io.fairlead.e2e.kubeconfig;

import static io.fairlead.e2e.kubeconfig.Workplace.CLUSTER;
import static io.fairlead.e2e.kubeconfig.Workplace.FAIRLEAD;
import static io.fairlead.e2e.kubeconfig.Workplace.jwt;
import static io.fairlead.e2e.kubeconfig.Workplace.kubeconfig;
import static io.fairlead.e2e.kubeconfig.Workplace.plugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fairlead.e2e.lab.RoleRuntime;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.model.text.UserError;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kubeconfig goes to the real kubectl and to Fairlead, and the server must not be able to tell them apart. */
class KubectlParityTest extends WorkplaceTest {
    private static final String BEHIND_PROXY = "server: 'https://cluster.test:USUAL', certificate-authority: ca.crt";
    private static final String TOKEN = "token: s3cret";
    private static final String SEEN_TOKEN = "authorization=Bearer s3cret;";

    /** {@code expected} is part of what the server sees, or of the refusal. */
    private record Row(String name, String kubeconfig, String expected, Map<String, String> variables) {
        Row(String name, String kubeconfig, String expected) {
            this(name, kubeconfig, expected, Map.of());
        }

        Row with(Map<String, String> others) {
            return new Row(name, kubeconfig, expected, others);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Row user(String fields, String expected) {
        return new Row(fields, kubeconfig(CLUSTER, fields), expected);
    }

    private static Row cluster(String fields, String expected) {
        return new Row(fields, kubeconfig(fields, TOKEN), expected);
    }

    private static Row pair(String certificate, String key, String expected) {
        return user("client-certificate: %s, client-key: %s".formatted(certificate, key), expected);
    }

    static Stream<Row> keys() {
        return Stream.of(
                pair("rsa.crt", "rsa.traditional", "CN=rsa;"),
                pair("rsa.crt", "rsa.key", "CN=rsa;"),
                pair("ec.crt", "ec.traditional", "CN=ec;"),
                pair("DIR/ec.crt", "./more/../ec.key", "CN=ec;"),
                pair("p384.crt", "p384.traditional", "CN=p384;"),
                pair("p521.crt", "p521.traditional", "CN=p521;"),
                pair("p521.crt", "p521.key", "CN=p521;"),
                pair("parameters.crt", "parameters.key", "CN=parameters;"),
                pair("ed25519.crt", "ed25519.key", "CN=ed25519;"),
                pair("chain.crt", "leaf.key", "CN=leaf CN=middle;"),
                pair("certificate-first.pem", "certificate-first.pem", "CN=ec;"),
                pair("key-first.pem", "key-first.pem", "CN=rsa;"),
                pair("commented.pem", "commented.pem", "CN=rsa;"),
                pair("stranger.crt", "stranger.key", "CN=stranger;"),
                user("client-certificate-data: base64(ec.crt), client-key-data: base64(ec.key)", "CN=ec;"),
                user("client-certificate: parameters.crt, client-key-data: base64(parameters.key)", "CN=parameters;"));
    }

    static Stream<Row> users() {
        return Stream.of(
                user(TOKEN, "no certificate; " + SEEN_TOKEN),
                user("tokenFile: token", "Bearer from-file;"),
                user(TOKEN + ", tokenFile: token", "Bearer from-file;"),
                user(TOKEN + ", tokenFile: absent", SEEN_TOKEN),
                user(TOKEN + ", client-certificate: ec.crt, client-key: ec.key", "CN=ec; " + SEEN_TOKEN),
                user("username: ann, password: 'p:ä'", "Basic YW5uOnA6w6Q=;"),
                user("username: ann", "Basic YW5uOg==;"),
                user(
                        TOKEN + ", as: bob, as-uid: '7', as-groups: ['a,b', c], as-user-extra: {acme.io/a b%: [x, z]}",
                        "impersonate-extra-acme.io%2fa%20b%25=x,z; impersonate-group=a,b,c; impersonate-uid=7; impersonate-user=bob;"),
                user(oidc(4_000_000_000L, "first"), jwt(4_000_000_000L)),
                user(oidc(1_000, "first"), jwt(4_000_000_001L)),
                user(plugin("token s3cret"), SEEN_TOKEN),
                user(plugin("token s3cret", "interactiveMode: Never").replace("v1beta1", "v1"), SEEN_TOKEN),
                user(plugin("token s3cret").replace("bin/plugin", "plugin"), SEEN_TOKEN),
                user(plugin("token \"$A-$B\"", "env: [{name: A, value: 'a  $b'}]"), "Bearer a  $b-own;")
                        .with(Map.of("A", "hidden", "B", "own")),
                user(plugin("certificate ed25519"), "CN=ed25519; host"),
                user(plugin("certificate ec; printf ,; token s3cret"), "CN=ec; " + SEEN_TOKEN),
                user(TOKEN + ", " + plugin("exit 1"), SEEN_TOKEN),
                user("client-certificate: ec.crt, client-key: ec.key, " + plugin("exit 1"), "CN=ec; host"));
    }

    static Stream<Row> servers() {
        return Stream.of(
                cluster(
                        "server: 'https://localhost:USUAL', certificate-authority-data: base64(bundle.crt)",
                        "sni=localhost;"),
                cluster("server: 'https://127.0.0.1:USUAL'", SEEN_TOKEN).with(Map.of("SSL_CERT_FILE", "DIR/ca.crt")),
                cluster("server: 'https://127.0.0.1:RENAMED', insecure-skip-tls-verify: true", SEEN_TOKEN),
                cluster(RENAMED + ", tls-server-name: api.internal", "sni=api.internal;"),
                cluster(
                        RENAMED.replace("127.0.0.1", "localhost") + ", tls-server-name: api.internal",
                        "sni=api.internal;"),
                cluster(
                        RENAMED.replace("127.0.0.1", "localhost") + ", tls-server-name: 192.0.2.9",
                        "/; no certificate"),
                cluster(CLUSTER.replace(":USUAL", ":USUAL/k8s/clusters/c-1"), "prefix=/k8s/clusters/c-1/;"),
                cluster(CLUSTER.replace(":USUAL", ":USUAL/k8s/?a=b"), "prefix=/k8s/;"),
                cluster(CLUSTER.replace("//", "//ann:pw@"), "Basic YW5uOnB3;"),
                cluster("server: 'http://127.0.0.1:PLAIN'", "prefix=/; host"),
                cluster("server: '127.0.0.1:PLAIN'", "prefix=/; host"),
                cluster("server: 'localhost:PLAIN', certificate-authority: ca.crt", "prefix=/; host"));
    }

    static Stream<Row> proxies() {
        String plain = "server: 'http://cluster.test:PLAIN'";
        return Stream.of(
                cluster(BEHIND_PROXY + ", proxy-url: 'http://127.0.0.1:PROXY'", "http to cluster.test;"),
                cluster(BEHIND_PROXY + ", proxy-url: 'https://127.0.0.1:SECURE'", "https to cluster.test;"),
                cluster(BEHIND_PROXY + ", proxy-url: 'socks5://127.0.0.1:PROXY'", "socks5 to cluster.test;"),
                cluster(
                        CLUSTER + ", proxy-url: 'socks5://ann:p%3A%C3%A4@localhost:GUARDED'",
                        "socks5 ann:p:ä to 127.0.0.1;"),
                cluster(
                        RENAMED + ", tls-server-name: api.internal, proxy-url: 'http://localhost:PROXY'",
                        "http to 127.0.0.1; prefix=/; sni=api.internal;"),
                cluster(plain + ", proxy-url: 'http://127.0.0.1:PROXY'", "http to cluster.test;"),
                cluster(plain + ", proxy-url: 'socks5://127.0.0.1:PROXY'", "socks5 to cluster.test;"),
                cluster(BEHIND_PROXY + ", proxy-url: 'http://127.0.0.1:PROXY'", "http to cluster.test;")
                        .with(Map.of("HTTPS_PROXY", "socks5://127.0.0.1:PROXY", "NO_PROXY", "*")),
                cluster(BEHIND_PROXY, "http to cluster.test;")
                        .with(Map.of("HTTPS_PROXY", "127.0.0.1:PROXY", "NO_PROXY", "*.cluster.test, ter.test,::1,")),
                cluster(BEHIND_PROXY, "socks5 to cluster.test;")
                        .with(Map.of("https_proxy", "socks5h://127.0.0.1:PROXY")),
                cluster(plain, "http to cluster.test;").with(Map.of("http_proxy", "http://127.0.0.1:PROXY")),
                cluster(CLUSTER, "direct;").with(Map.of("HTTPS_PROXY", "http://127.0.0.1:PROXY")));
    }

    static Stream<Row> files() {
        String json = """
                {"current-context": "t", "contexts": [{"name": "t", "context": {"cluster": "t", "user": "t"}}],
                \t"clusters": [{"name": "t", "cluster": {"server": "https://127.0.0.1:USUAL", "certificate-authority": "ca.crt"}}],
                \t"users": [{"name": "t", "user": {"token": "s3cret"}}]}""";
        String anchors = """
                ---
                shared: &shared {server: 'https://127.0.0.1:RENAMED', insecure-skip-tls-verify: yes}
                current-context: &name 2024-01-01
                contexts: [{name: *name, context: {cluster: *name, user: *name}}]
                clusters: [{name: *name, cluster: {<<: *shared, extensions: [{name: a, extension: {kind: Odd}}]}}]
                users: [{name: other, user: null}, {name: *name, user: {token: s3cret, exec: null}}]
                """;
        return Stream.of(
                new Row("JSON", json, SEEN_TOKEN),
                new Row("anchors and merge keys", anchors, SEEN_TOKEN),
                new Row(
                        "a byte order mark and CRLF",
                        "\uFEFF" + kubeconfig(CLUSTER, TOKEN).replace("\n", "\r\n"),
                        SEEN_TOKEN),
                new Row("the first file wins", kubeconfig(CLUSTER, TOKEN), SEEN_TOKEN)
                        .with(Map.of("KUBECONFIG", "DIR/absent::DIR/empty:DIR/config:DIR/more/config:")),
                new Row(
                                "each file has its own folder",
                                "clusters: [{name: test, cluster: {" + CLUSTER + "}}]",
                                "Bearer beside-second;")
                        .with(Map.of("KUBECONFIG", "DIR/config:DIR/more/config")));
    }

    @ParameterizedTest
    @MethodSource({"keys", "users", "servers", "proxies", "files"})
    void everyPathToTheClusterLooksLikeKubectl(Row row) {
        String kubectl = visitOfKubectl(row);
        Config config = place.configure(row.variables);

        try (JsonApi api = new JsonApi(config)) {
            api.get("version").required();
        }
        assertThat(place.cluster.takeVisits()).as("explain's client").containsExactly(kubectl);
        try (KubernetesClient client = Clusters.connect(config)) {
            client.services().inNamespace("default").list();
            assertThat(place.cluster.takeVisits()).as("the typed client").containsExactly(kubectl);
        }
        try (KubernetesClient client = Clusters.connect(config)) {
            // The stand-in notes the handshake, and does not upgrade.
            assertThatThrownBy(() -> client.getHttpClient()
                            .newWebSocketBuilder()
                            .uri(URI.create(client.getMasterUrl() + "version"))
                            .buildAsync(new WebSocket.Listener() {})
                            .join())
                    .hasCauseInstanceOf(WebSocketHandshakeException.class);
            assertThat(place.cluster.takeVisits()).as("a WebSocket").containsExactly(kubectl);
        }
    }

    /** The native program may lack a class that the JVM has, so on it every kubeconfig is tried through the command. */
    static Stream<Row> onTheNativeProgram() {
        return RoleRuntime.CHOSEN == RoleRuntime.NATIVE
                ? Stream.of(keys(), users(), servers(), proxies(), files()).flatMap(rows -> rows)
                : Stream.empty();
    }

    /** A JVM decides once whether a proxy may be sent a password, so these need one of their own. */
    static Stream<Row> proxyPasswords() {
        return Stream.of(
                cluster(
                        BEHIND_PROXY + ", proxy-url: 'http://ann:p%3A+@w@127.0.0.1:PROXY'",
                        "http ann:p:+@w to cluster.test;"),
                cluster(BEHIND_PROXY, "https ann:pw to cluster.test;")
                        .with(Map.of("HTTPS_PROXY", "https://ann:pw@127.0.0.1:SECURE")));
    }

    @ParameterizedTest
    @MethodSource({"proxyPasswords", "onTheNativeProgram"})
    void theCommandLooksLikeKubectl(Row row) {
        String kubectl = visitOfKubectl(row);

        Run run = place.run(row.variables, "", FAIRLEAD, "explain");

        assertThat(place.cluster.takeVisits()).as(run.output()).containsOnly(kubectl);
    }

    private static String visitOfKubectl(Row row) {
        assumeFalse(
                row.variables.values().stream().anyMatch(value -> value.startsWith("socks5h:"))
                        && System.getenv()
                                .getOrDefault("FAIRLEAD_KUBERNETES", "")
                                .contains("1.31."),
                "kubectl 1.31 does not know socks5h");
        place.write("config", row.kubeconfig);
        Run run = place.kubectl(row.variables);
        List<String> visits = place.cluster.takeVisits();
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(visits).singleElement().asString().contains(row.expected);
        // kubectl may have saved new tokens.
        place.write("config", row.kubeconfig);
        return visits.getFirst();
    }

    static Stream<Row> mistakes() {
        return Stream.of(
                pair("ec.crt", "encrypted.key", "client-key of the kubeconfig's user \"test\": the key is encrypted"),
                pair("ec.crt", "leaf.key", "client-key of the kubeconfig's user \"test\": it cannot sign"),
                pair("ec.crt", "rsa.traditional", "client-key of"),
                pair("ec.crt", "absent", "client-key of"),
                pair("ec.crt", "base64(ec.key)", "client-key of the kubeconfig's user \"test\": it must name a file"),
                pair("ec.key", "ec.key", "client-certificate of"),
                user("client-certificate: ec.crt", "client-key of"),
                user("client-certificate: ec.crt, client-key-data: s3cret!", "client-key-data of"),
                user("tokenFile: absent", "tokenFile of"),
                user("tokenFile: two-lines", "tokenFile of"),
                user("token: [s3cret]", "token of"),
                user("token: 's3cret", "not a YAML or JSON object (line"),
                user(TOKEN + ", as-groups: [a]", "as of"),
                user("auth-provider: {name: gcp}", "auth-provider.name of"),
                user(oidc(1_000, "s3cret"), "auth-provider.config.refresh-token of"),
                user(plugin("exit 7"), "\"bin/plugin\" failed with exit code 7"),
                user(plugin("true"), "neither a token nor a certificate"),
                user(plugin("echo \\\"s3cret"), "the answer of the exec plugin"),
                user(plugin("token s3cret; expires soon"), "status.expirationTimestamp of"),
                user(plugin("token s3cret", "interactiveMode: Always"), "exec.interactiveMode of"),
                user(
                        plugin("", "installHint: Ask Ann for it.").replace("bin/plugin", "absent-plugin"),
                        "\"absent-plugin\" is not installed, or cannot be run. Ask Ann for it."),
                cluster(CLUSTER + ", tls-server-name: my_cluster", "tls-server-name of"),
                cluster(CLUSTER.replace("ca.crt", "token"), "certificate-authority of"),
                cluster(CLUSTER + ", proxy-url: 'socks4://ann:s3cret@127.0.0.1:PROXY'", "proxy-url of"),
                cluster("server: 'https://ann:s3cret@127.0.0.1:port'", "server of"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void whatKubectlRefusesIsRefusedByName(Row row) {
        place.write("config", row.kubeconfig);

        assertThat(place.kubectl(row.variables).exitCode()).isNotZero();
        assertRefused(row);
    }

    static Stream<Row> limits() {
        return Stream.of(
                user(
                        TOKEN + ", as: józef",
                        "as of the kubeconfig's user \"test\": Fairlead can send only printable ASCII"),
                cluster(
                        "server: 'https://my_cluster:USUAL', certificate-authority: ca.crt, tls-server-name: localhost, proxy-url: 'socks5://127.0.0.1:PROXY'",
                        "server of"),
                pair("three-primes.crt", "three-primes.key", "client-key of"));
    }

    @ParameterizedTest
    @MethodSource("limits")
    void whatOnlyKubectlCanDoIsRefusedByName(Row row) {
        place.write("config", row.kubeconfig);

        assertThat(place.kubectl(row.variables).exitCode()).isZero();
        assertRefused(row);
    }

    private static void assertRefused(Row row) {
        assertThatThrownBy(() -> place.configure(row.variables))
                .isInstanceOf(UserError.class)
                .message()
                .contains(row.expected)
                .doesNotContain("s3cret", "LS0t")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                RENAMED,
                CLUSTER + ", tls-server-name: api.internal",
                "server: 'https://localhost:USUAL', certificate-authority: ca.crt, tls-server-name: 192.0.2.9",
                "server: 'https://127.0.0.1:USUAL', certificate-authority: other-ca.crt",
                "server: 'https://127.0.0.1:USUAL'"
            })
    void neitherTrustsTheWrongServer(String cluster) {
        place.write("config", kubeconfig(cluster, TOKEN));

        assertThat(place.kubectl(Map.of()).exitCode()).isNotZero();
        try (JsonApi api = new JsonApi(place.configure(Map.of()))) {
            assertThatThrownBy(() -> api.get("version")).cause().hasCauseInstanceOf(SSLHandshakeException.class);
        }
        assertThat(place.cluster.takeVisits()).isEmpty();
    }

    @Test
    void neitherTrustsTheWrongProxyAndFairleadNamesIt() {
        place.write(
                "config",
                kubeconfig(
                        RENAMED + ", tls-server-name: api.internal, proxy-url: 'https://ann:s3cret@127.0.0.1:SECURE'",
                        TOKEN));

        assertThat(place.kubectl(Map.of()).exitCode()).isNotZero();
        assertThat(place.run(Map.of(), "", FAIRLEAD, "explain").output())
                .contains(
                        "No connection through the proxy https://127.0.0.1:",
                        "from proxy-url",
                        "Cannot reach the cluster")
                .doesNotContain("s3cret");
        assertThat(place.cluster.takeVisits()).isEmpty();
    }
}
