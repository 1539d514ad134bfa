package io.fairlead.e2e.lab;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** etcd, the API server, and the controllers that need no kubelet. */
public final class ControlPlane {
    public static final Path ADMIN_KUBECONFIG = Lab.WORK.resolve("admin.kubeconfig");
    public static final Path CA_CERTIFICATE = Lab.WORK.resolve("certificates/apiserver.crt");

    final KubernetesClient api;

    ControlPlane() {
        String token = UUID.randomUUID().toString();
        Path tokens = Io.get(
                () -> Files.writeString(Lab.WORK.resolve("tokens.csv"), token + ",admin,admin,system:masters\n"));
        Path key = Io.get(ControlPlane::writeSigningKey);
        Host.CONTROL.start(
                "etcd",
                Map.of("ETCD_UNSUPPORTED_ARCH", "arm64"),
                List.of("etcd", "--data-dir=" + Lab.WORK.resolve("etcd"), "--unsafe-no-fsync"));
        Daemon server = Host.CONTROL.start(
                "kube-apiserver",
                Map.of(),
                List.of(
                        "kube-apiserver",
                        "--etcd-servers=http://127.0.0.1:2379",
                        "--advertise-address=" + Host.CONTROL.ipv4(),
                        "--cert-dir=" + CA_CERTIFICATE.getParent(),
                        "--token-auth-file=" + tokens,
                        "--authorization-mode=RBAC",
                        "--service-account-key-file=" + key,
                        "--service-account-signing-key-file=" + key,
                        "--service-account-issuer=https://kubernetes.default.svc",
                        "--disable-admission-plugins=ServiceAccount",
                        "--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112"));
        server.awaitLog("Serving securely");
        writeKubeconfig(ADMIN_KUBECONFIG, token);
        await().alias("the API server's /readyz")
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(200))
                .until(() ->
                        Host.CONTROL.attempt("kubectl", "get", "--raw=/readyz").exitCode() == 0);
        api = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(ADMIN_KUBECONFIG.toFile()))
                .build();
        Host.CONTROL.start(
                "kube-controller-manager",
                Map.of(),
                List.of(
                        "kube-controller-manager",
                        "--kubeconfig=" + ADMIN_KUBECONFIG,
                        "--controllers=endpointslice,garbagecollector,namespace,deployment,replicaset",
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--kube-api-qps=200",
                        "--kube-api-burst=400"));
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
        return Io.get(() -> Files.writeString(file, """
                apiVersion: v1
                kind: Config
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, user: lab}}]
                clusters: [{name: lab, cluster: {server: "https://%s:6443", certificate-authority: %s}}]
                users: [{name: lab, user: {token: %s}}]
                """.formatted(Host.CONTROL.ipv4(), CA_CERTIFICATE, token)));
    }
}
