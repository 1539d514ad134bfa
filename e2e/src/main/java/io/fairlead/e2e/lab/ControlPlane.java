package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** etcd, the API server, and either the controllers that need no kubelet or all of them with the scheduler. */
public final class ControlPlane {
    public static final Path ADMIN_KUBECONFIG = Lab.WORK.resolve("admin.kubeconfig");
    public static final Path CA_CERTIFICATE = Lab.WORK.resolve("certificates/apiserver.crt");
    private static final Path KUBELET_CLIENT = Lab.WORK.resolve("kubelet-client");

    /** As on Talos: a namespace that says nothing else admits no pod on the node's network. */
    private static final String POD_SECURITY = """
            apiVersion: apiserver.config.k8s.io/v1
            kind: AdmissionConfiguration
            plugins:
              - name: PodSecurity
                configuration:
                  apiVersion: pod-security.admission.config.k8s.io/v1
                  kind: PodSecurityConfiguration
                  defaults: {enforce: baseline}
            """;

    final KubernetesClient api;
    private final Map<String, List<String>> commands = new LinkedHashMap<>();
    private final Map<String, Daemon> running = new HashMap<>();
    private final String kubeletToken = UUID.randomUUID().toString();
    private final String proxyToken = UUID.randomUUID().toString();

    ControlPlane(boolean forKubelets) {
        String token = UUID.randomUUID().toString();
        Path tokens = Io.get(() -> Files.writeString(
                Lab.WORK.resolve("tokens.csv"), """
                %s,admin,admin,system:masters
                %s,system:node:%s,kubelet,system:nodes
                %s,system:kube-proxy,kube-proxy
                """.formatted(token, kubeletToken, RealNode.NAME, proxyToken)));
        Path key = Io.get(ControlPlane::writeSigningKey);
        start(List.of("etcd", "--data-dir=" + Lab.WORK.resolve("etcd"), "--unsafe-no-fsync"));
        List<String> server = new ArrayList<>(List.of(
                "kube-apiserver",
                "--etcd-servers=http://127.0.0.1:2379",
                "--advertise-address=" + Host.CONTROL.ipv4(),
                "--cert-dir=" + CA_CERTIFICATE.getParent(),
                "--token-auth-file=" + tokens,
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key,
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112"));
        server.addAll(
                forKubelets
                        ? flagsForKubelets()
                        : List.of("--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount"));
        writeKubeconfig(ADMIN_KUBECONFIG, token);
        // Helm 3 would begin all its output with a warning.
        Host.CONTROL.run("chmod", "600", ADMIN_KUBECONFIG.toString());
        start(server);
        api = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(ADMIN_KUBECONFIG.toFile()))
                .build();
        if (forKubelets) {
            startController("kube-scheduler");
            startController(
                    "kube-controller-manager",
                    "--root-ca-file=" + CA_CERTIFICATE,
                    "--service-account-private-key-file=" + key,
                    // A namespace node has no kubelet to report for it.
                    "--node-startup-grace-period=24h");
        } else {
            startController(
                    "kube-controller-manager",
                    "--controllers=endpointslice,garbagecollector,namespace,deployment,replicaset,resourcequota");
        }
    }

    private static List<String> flagsForKubelets() {
        Host.CONTROL.sh(
                "openssl req -x509 -newkey rsa:2048 -nodes -subj /O=system:masters/CN=kube-apiserver -keyout %1$s.key -out %1$s.crt"
                        .formatted(KUBELET_CLIENT));
        return List.of(
                "--authorization-mode=Node,RBAC",
                "--allow-privileged",
                "--enable-admission-plugins=NodeRestriction",
                "--admission-control-config-file="
                        + Io.get(() -> Files.writeString(Lab.WORK.resolve("admission.yaml"), POD_SECURITY)),
                "--kubelet-client-certificate=" + KUBELET_CLIENT + ".crt",
                "--kubelet-client-key=" + KUBELET_CLIENT + ".key",
                "--kubelet-preferred-address-types=InternalIP");
    }

    private void startController(String program, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--kubeconfig=" + ADMIN_KUBECONFIG,
                "--leader-elect=false",
                "--secure-port=0",
                "--kube-api-qps=200",
                "--kube-api-burst=400"));
        command.addAll(List.of(flags));
        start(command);
    }

    private void start(List<String> command) {
        String program = command.getFirst();
        commands.put(program, command);
        Daemon daemon = Host.CONTROL.start(
                program, program.equals("etcd") ? Map.of("ETCD_UNSUPPORTED_ARCH", "arm64") : Map.of(), command);
        running.put(program, daemon);
        if (program.equals("kube-apiserver")) {
            daemon.awaitLog("Serving securely");
            await().alias("the API server's /readyz")
                    .atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(200))
                    .until(() -> Host.CONTROL
                                    .attempt("kubectl", "get", "--raw=/readyz")
                                    .exitCode()
                            == 0);
        }
    }

    /** Runs a script among the control plane's files while it is down. They are the folders etcd and certificates. */
    public void whileStopped(String script) {
        List.copyOf(commands.keySet()).reversed().forEach(program -> {
            Daemon daemon = requireNonNull(running.get(program));
            if (program.equals("etcd")) {
                daemon.stop();
            } else {
                daemon.kill();
            }
        });
        Host.CONTROL.sh("cd " + Lab.WORK + "; " + script);
        List.copyOf(commands.values()).forEach(this::start);
    }

    /** Returns once it is ready again. It is killed, since its open watches would make it take a minute to stop. */
    public void restartApiServer() {
        requireNonNull(running.get("kube-apiserver")).kill();
        start(requireNonNull(commands.get("kube-apiserver")));
    }

    /** What the real node's kubelet and kube-proxy need in order to join. */
    void writeNodeCredentials(Path folder) {
        writeKubeconfig(folder.resolve("kubelet.kubeconfig"), kubeletToken, Path.of("ca.crt"));
        writeKubeconfig(folder.resolve("kube-proxy.kubeconfig"), proxyToken, Path.of("ca.crt"));
        Io.run(() -> {
            Files.copy(CA_CERTIFICATE, folder.resolve("ca.crt"));
            Files.copy(Path.of(KUBELET_CLIENT + ".crt"), folder.resolve("kubelet-client.crt"));
        });
    }

    private static Path writeSigningKey() throws Exception {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        String label = "PRIVATE KEY";
        return Files.writeString(
                Lab.WORK.resolve("signing.key"),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(key), label));
    }

    public static Path writeKubeconfig(Path file, String token) {
        return writeKubeconfig(file, token, CA_CERTIFICATE);
    }

    private static Path writeKubeconfig(Path file, String token, Path authority) {
        return Io.get(() -> Files.writeString(file, """
                apiVersion: v1
                kind: Config
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, user: lab}}]
                clusters: [{name: lab, cluster: {server: "https://%s:6443", certificate-authority: %s}}]
                users: [{name: lab, user: {token: %s}}]
                """.formatted(Host.CONTROL.ipv4(), authority, token)));
    }
}
