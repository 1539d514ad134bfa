package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster of three nodes and a client on one bridge: real etcd, kube-apiserver, kube-controller-manager and kube-proxy.
 * It must run under {@code e2e/sandbox/bin/java}, whose namespaces hold all of it and vanish with this process.
 */
public final class Lab implements AutoCloseable {
    /** On a tmpfs that only the sandbox sees. */
    public static final Path WORK = Path.of("/run/lab");

    public static final Path CHECKOUT = Path.of("").toAbsolutePath();

    /** The checkout's version, which pom.xml keeps. */
    public static final String VERSION =
            Io.get(() -> Files.readString(CHECKOUT.resolve("pom.xml"))).split("</?revision>", -1)[1];

    public static final Path LOGS = CHECKOUT.resolve("e2e/target/lab-logs");

    public final Lan lan;
    public final ControlPlane controlPlane;
    public final KubernetesClient api;
    public final List<Host> nodes;
    public final Host client;
    public final Pods pods;
    public final Installation fairlead;

    private final Map<Host, Daemon> proxies = new HashMap<>();
    private String proxyMode = "iptables";

    public Lab(Consumer<String> progress) {
        this(progress, false);
    }

    /** With one namespace node, and a control plane that a real node can join. */
    static Lab forKubelets(Consumer<String> progress) {
        return new Lab(progress, true);
    }

    private Lab(Consumer<String> progress, boolean forKubelets) {
        String outside = System.getenv("FAIRLEAD_SANDBOX");
        if (outside == null
                || outside.equals(Io.get(() -> Files.readSymbolicLink(Path.of("/proc/self/ns/net")))
                        .toString())) {
            throw new IllegalStateException("The lab runs only in its own namespaces. Start it with ./dev.");
        }
        Io.run(() -> {
            Files.createDirectories(WORK);
            Files.createDirectories(LOGS);
        });
        progress.accept("Building the LAN");
        lan = new Lan();
        nodes = IntStream.rangeClosed(1, forKubelets ? 1 : 3)
                .mapToObj(n -> lan.addHost("node" + n, 10 + n))
                .toList();
        client = lan.addHost("client", 100);
        progress.accept("Starting etcd, kube-apiserver and kube-controller-manager");
        controlPlane = new ControlPlane(forKubelets);
        api = controlPlane.api;
        progress.accept("Starting kube-proxy on each node");
        nodes.forEach(this::register);
        pods = new Pods(api, nodes);
        startProxies("iptables");
        fairlead = new Installation(this);
    }

    public Host node(String name) {
        return nodes.stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Creates the Node object. */
    public void register(Host node) {
        api.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(node.name())
                        .addToLabels("kubernetes.io/hostname", node.name())
                        .endMetadata()
                        .withNewStatus()
                        .addNewAddress(node.ipv4().toString(), "InternalIP")
                        .addNewAddress(node.ipv6().toString(), "InternalIP")
                        .endStatus()
                        .build())
                .create();
    }

    /** The mode is iptables or nftables. */
    public void startProxies(String mode) {
        stopProxies();
        proxyMode = mode;
        nodes.forEach(this::startProxy);
    }

    /** Unless it runs. */
    public void startProxy(Host node) {
        if (!proxies.containsKey(node)) {
            proxies.put(
                    node,
                    node.start(
                            "kube-proxy-" + node.name(),
                            Map.of(),
                            List.of(
                                    "kube-proxy",
                                    "--kubeconfig=" + ControlPlane.ADMIN_KUBECONFIG,
                                    "--hostname-override=" + node.name(),
                                    "--proxy-mode=" + proxyMode,
                                    "--cluster-cidr=" + Pods.RANGES,
                                    "--iptables-min-sync-period=100ms",
                                    // Zero leaves alone the kernel settings that all namespaces share.
                                    "--conntrack-max-per-core=0",
                                    "--conntrack-tcp-timeout-established=0",
                                    "--conntrack-tcp-timeout-close-wait=0")));
        }
    }

    public void stopProxies() {
        nodes.forEach(this::killProxy);
    }

    /** Its rules stay as they were. */
    public void killProxy(Host node) {
        Optional.ofNullable(proxies.remove(node)).ifPresent(Daemon::kill);
    }

    /**
     * Ends every fault, and what lingers after it. A connection that was cut waits for as long again before it retransmits,
     * and kube-proxy waits up to a minute before it repeats a watch that has failed, so both are replaced.
     */
    public void restore() {
        lan.restore();
        for (Host node : nodes) {
            boolean lags = Lan.lagsBehindApiServer(node);
            Daemon proxy = proxies.get(node);
            if (lags || (proxy != null && proxy.log().contains("reflector.go"))) {
                killProxy(node);
            }
            if (lags) {
                node.run("ss", "--kill", "--tcp", "dport", "6443");
            }
        }
        List<Host> starting =
                nodes.stream().filter(node -> !proxies.containsKey(node)).toList();
        starting.forEach(this::startProxy);
        starting.forEach(node -> requireNonNull(proxies.get(node)).awaitLog("Caches are synced"));
        if (!starting.isEmpty()) {
            // For a speaker that has noticed the gap to say so.
            Io.pause(Duration.ofMillis(fairlead.timers().proxyCheckIntervalMs()));
        }
    }

    public void setCondition(Host node, String type, boolean holds) {
        setCondition(node, type, holds, "");
    }

    /** What a kubelet with graceful node shutdown does first. Setting Ready to true undoes it. */
    public void announceShutdown(Host node) {
        setCondition(node, "Ready", false, "node is shutting down");
    }

    private void setCondition(Host node, String type, boolean holds, String message) {
        kubectlHere(
                "patch",
                "node",
                node.name(),
                "--subresource=status",
                "--patch",
                "{\"status\": {\"conditions\": [{\"type\": \"%s\", \"status\": \"%s\", \"message\": \"%s\"}]}}"
                        .formatted(type, holds ? "True" : "False", message));
    }

    /** On the control plane's own machine, which no fault of the LAN cuts off. */
    public String kubectlHere(String... args) {
        return Host.CONTROL.run(
                Stream.concat(Stream.of("kubectl"), Stream.of(args)).toArray(String[]::new));
    }

    public String kubectl(String... args) {
        return client.run(Stream.concat(Stream.of("kubectl"), Stream.of(args)).toArray(String[]::new));
    }

    /** Applies YAML text, and runs the pods that it describes. */
    public void apply(String yaml, String... flags) {
        // kubectl 1.31 takes a file that begins with a brace for JSON.
        Path file = Io.get(() -> Files.writeString(Files.createTempFile(WORK, "manifest", ".yaml"), "---\n" + yaml));
        applyFile(file, flags);
    }

    /** Applies a file or a folder, and runs the pods that it describes. */
    public void applyFile(Path path, String... flags) {
        kubectl(Stream.concat(Stream.of("apply", "-f", path.toString()), Stream.of(flags))
                .toArray(String[]::new));
        pods.runPending();
    }

    @Override
    public void close() {
        Daemon.killAll();
    }
}
