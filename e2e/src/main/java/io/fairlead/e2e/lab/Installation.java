package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.dist.Fairlead;
import io.fairlead.model.time.Timers;
import java.io.Closeable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fairlead in the lab: installed with Helm, and each role run as the chart's pod would run it. */
public final class Installation {
    public static final String CHART = Lab.CHECKOUT.resolve("charts/fairlead").toString();

    public final ClassArchives classArchives = new ClassArchives();

    private final Lab lab;
    private final Map<String, Daemon> speakers = new HashMap<>();
    private @Nullable Daemon operator;
    private Path tree = Lab.CHECKOUT;
    private @Nullable UnpackedImage image;
    private Timers timers = Timers.IN_USE;

    Installation(Lab lab) {
        this.lab = lab;
    }

    /** From now on, installs the chart and starts the roles of this built source tree. What runs is left running. */
    public void use(Path builtTree) {
        tree = builtTree;
        image = null;
    }

    /** From now on, starts the roles from the image that the build made. It is unpacked to a disk, as on a node. */
    public void useImage() {
        Path folder = Lab.CHECKOUT.resolve("e2e/target/image");
        Host.CONTROL.run("rm", "-rf", folder.toString());
        image = Io.get(() -> UnpackedImage.into(Files.createDirectories(folder), Guest.OWN_ARCHITECTURE));
    }

    /** From now on, starts the roles with these timers. Roles that run with others are stopped, since all must agree. */
    public void use(Timers wanted) {
        if (!wanted.equals(timers)) {
            stop();
            timers = wanted;
        }
    }

    public Timers timers() {
        return timers;
    }

    /** Whether the timers are shortened. The lab then also shortens the starts of roles and routers. */
    boolean hurries() {
        return !timers.equals(Timers.IN_USE);
    }

    @Nullable
    UnpackedImage image() {
        return image;
    }

    public Path launcher() {
        return tree.resolve("bin/fairlead");
    }

    /** Runs {@code fairlead init} on the control plane's machine. Today's runs in this JVM unless it is native, to save seconds. */
    public Host.Result init(String... flags) {
        List<String> arguments = new ArrayList<>(List.of("init"));
        if (Stream.of(flags).noneMatch(flag -> flag.startsWith("--kubeconfig="))) {
            arguments.add("--kubeconfig=" + ControlPlane.ADMIN_KUBECONFIG);
        }
        arguments.addAll(List.of(flags));
        if (!tree.equals(Lab.CHECKOUT) || RoleRuntime.CHOSEN == RoleRuntime.NATIVE) {
            arguments.addFirst(launcher().toString());
            return Host.CONTROL.attempt(arguments.toArray(String[]::new));
        }
        String[] args = arguments.toArray(String[]::new);
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int exitCode = Fairlead.run(Fairlead.commandLine(args).setOut(writer).setErr(writer), args);
        return new Host.Result(exitCode, output.toString());
    }

    /** Installs or upgrades the chart, and returns Helm's notes. */
    public String installChart(String... helmFlags) {
        return Host.CONTROL.run(Stream.concat(
                        Stream.of(
                                "helm",
                                "upgrade",
                                "--install",
                                "fairlead",
                                tree.resolve("charts/fairlead").toString(),
                                "--namespace",
                                Names.DEFAULT_NAMESPACE,
                                "--create-namespace"),
                        Stream.concat(
                                // Earlier releases have no such value.
                                tree.equals(Lab.CHECKOUT)
                                        ? Stream.of("--set=runtime=" + RoleRuntime.CHOSEN.value())
                                        : Stream.empty(),
                                Stream.of(helmFlags)))
                .toArray(String[]::new));
    }

    /** Starts whatever is not running, and waits until it all works. */
    public void start() {
        List<Daemon> starting = lab.nodes.stream()
                .filter(node -> !isAlive(speakers.get(node.name())))
                .map(this::launchSpeaker)
                .toList();
        starting.forEach(speaker -> speaker.awaitLog("Speaking for node"));
        await().alias("the speakers' Leases")
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(() -> lab.api
                                .leases()
                                .inNamespace(Names.DEFAULT_NAMESPACE)
                                .withLabel(Names.SPEAKER_LABEL)
                                .list()
                                .getItems()
                                .size()
                        >= lab.nodes.size());
        if (!isAlive(operator)) {
            startOperator();
        }
    }

    private static boolean isAlive(@Nullable Daemon daemon) {
        return daemon != null && daemon.isAlive();
    }

    public Workload operatorPod(String podName) {
        var deployment = lab.api
                .apps()
                .deployments()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .withName("fairlead-operator")
                .require();
        return Workload.of(lab, deployment.getSpec().getTemplate().getSpec(), podName, Host.CONTROL.name());
    }

    public Workload speakerPod(Host node) {
        var daemonSet = lab.api
                .apps()
                .daemonSets()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .withName("fairlead-speaker")
                .require();
        return Workload.of(lab, daemonSet.getSpec().getTemplate().getSpec(), "speaker-" + node.name(), node.name());
    }

    /**
     * Gives the node's speaker a Pod object until the result is closed. A speaker that is stopped while its Pod exists takes
     * that for a shutdown of its node, and without one for the replacement of its pod.
     */
    public Closeable keepSpeakerPod(Host node) {
        Pod pod = lab.api
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withNamespace(Names.DEFAULT_NAMESPACE)
                        .withName("speaker-" + node.name())
                        .endMetadata()
                        .withNewSpec()
                        .withNodeName(node.name())
                        .withServiceAccountName("fairlead-speaker")
                        .addNewContainer()
                        .withName("speaker")
                        .withImage("none")
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        return () -> lab.api.resource(pod).withGracePeriod(0).delete();
    }

    /** Creates the chart's post-delete hook as Helm would, runs its pod to the end, and returns what that printed. */
    public String runCleanupHook() {
        Path hook = Io.get(() -> Files.writeString(
                Lab.WORK.resolve("hook.yaml"),
                Host.CONTROL.run(Helm.template(
                        CHART, "--namespace=" + Names.DEFAULT_NAMESPACE, "--show-only=templates/cleanup.yaml"))));
        lab.kubectl("apply", "--filename=" + hook);
        try {
            var job = lab.api
                    .batch()
                    .v1()
                    .jobs()
                    .inNamespace(Names.DEFAULT_NAMESPACE)
                    .withName("fairlead-cleanup")
                    .require();
            Daemon pod = Workload.of(lab, job.getSpec().getTemplate().getSpec(), "cleanup", Host.CONTROL.name())
                    .start(Host.CONTROL, "cleanup");
            Cluster.eventually().alias("the hook to end").until(() -> !pod.isAlive());
            if (pod.stop() != 0) {
                throw new IllegalStateException("The hook failed:\n" + pod.log());
            }
            return pod.log();
        } finally {
            lab.kubectl("delete", "--filename=" + hook);
        }
    }

    /** Returns at once. */
    public Daemon launchOperator(String... moreArgs) {
        return launchOperator(operatorPod("operator"), moreArgs);
    }

    /** With a pod that was resolved earlier. */
    public Daemon launchOperator(Workload pod, String... moreArgs) {
        operator = pod.start(Host.CONTROL, "operator", moreArgs);
        return operator;
    }

    public Daemon startOperator(String... moreArgs) {
        return launchOperator(moreArgs).awaitLog("Serving Services");
    }

    /** Returns at once. */
    public Daemon launchSpeaker(Host node) {
        return launchSpeaker(node, speakerPod(node));
    }

    /** With a pod that was resolved earlier, for when the API server is away. */
    public Daemon launchSpeaker(Host node, Workload pod) {
        Daemon speaker = pod.start(node, "speaker-" + node.name());
        speakers.put(node.name(), speaker);
        return speaker;
    }

    /** If one runs. */
    public void stopOperator() {
        Optional.ofNullable(operator).ifPresent(Daemon::stop);
    }

    public Daemon operator() {
        return requireNonNull(operator);
    }

    public Daemon speaker(Host node) {
        return requireNonNull(speakers.get(node.name()));
    }

    /** Stops every role, and has the cluster forget the speakers at once rather than when their Leases run out. */
    public void stop() {
        Stream.concat(Stream.ofNullable(operator), speakers.values().stream())
                .gather(Gatherers.mapConcurrent(speakers.size() + 1, Daemon::stop))
                .forEach(_ -> {});
        // A new pod's volumes are empty.
        speakers.keySet()
                .forEach(node -> Host.CONTROL.run(
                        "rm", "-rf", Lab.WORK.resolve("speaker-" + node).toString()));
        lab.api.resources(Speaker.class).delete();
        lab.api.leases().inNamespace(Names.DEFAULT_NAMESPACE).delete();
    }
}
