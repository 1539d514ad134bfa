package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Guest;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.UnpackedImage;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.Mac;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The arm64 image on a whole emulated machine, which has a Raspberry Pi 5's processor and page size. It has containerd
 * and no kubelet, so each role is started by hand as the chart's pod would be.
 */
@Order(11)
class RaspberryPiTest extends NodeTest {
    private static final String NAME = "pi";

    @TempDir
    Path folder;

    @Test
    void everyRoleStartsAndTheSpeakerAnswers() throws IOException {
        UnpackedImage image = UnpackedImage.into(folder, "arm64");
        // The chart's objects are needed, and none of its pods on the other guest.
        lab.fairlead.installChart(
                "--reset-values",
                // An image for another architecture has no native program.
                "--set=runtime=jvm",
                "--set=operator.replicas=0,speaker.nodeSelector.model=pi,balancer.nodeSelector.model=pi");
        try (Guest pi = new Guest(NAME, 31, "arm64");
                Sniffer sniffer = new Sniffer(lab.client)) {
            assertThat(pi.sh("uname -m; grep -m 1 KernelPageSize /proc/self/smaps"))
                    .contains("aarch64", "16 kB");
            pi.load(Lab.CHECKOUT.resolve("dist/target/image-arm64.tar"));
            lab.register(pi.host);
            start(pi, 0, image, "speaker", lab.fairlead.speakerPod(pi.host));
            start(pi, 0, image, "balancer", new Balancers(lab).workload(pi.host, "balancer"));
            start(pi, 1, image, "operator", lab.fairlead.operatorPod("operator"));
            awaitLog(pi, "operator", "Serving Services");
            awaitLog(pi, "speaker", "Speaking for node");
            awaitLog(pi, "balancer", "on epoll");

            create(Manifests.advertisement(NAME));
            createPool();
            create(service("web"));
            cluster.awaitAnnounced("web");
            List<Mac> own = List.of(pi.mac("eth0"));
            assertThat(cluster.addresses("web"))
                    .hasSize(2)
                    .allSatisfy(address -> eventually().until(() -> sniffer.whoHas(address), own::equals));

            assertThat(pi.sh("ctr --namespace k8s.io tasks list").split("RUNNING", -1))
                    .hasSize(4);
            assertThat(pi.sh("cd /logs; cat speaker.log operator.log balancer.log"))
                    .doesNotContain("Exception");
        }
    }

    private static void start(Guest pi, int processor, UnpackedImage image, String role, Workload pod)
            throws IOException {
        UnpackedImage.account(pod, Guest.share(NAME).resolve(role));
        // A JVM that patches its code is safe only on one emulated processor.
        pi.sh("cd /sys/fs/cgroup; echo +cpuset > cgroup.subtree_control; mkdir %1$s; echo %2$d > %1$s/cpuset.cpus"
                .formatted(role, processor));
        SecurityContext security = pod.container().getSecurityContext();
        List<String> command = new ArrayList<>(List.of(
                "ctr",
                "--namespace=k8s.io",
                "run",
                "--detach",
                "--net-host",
                "--read-only",
                "--seccomp",
                "--cgroup=/" + role + "/container",
                "--log-uri=file:///logs/" + role + ".log",
                "--user=" + security.getRunAsUser() + ":" + security.getRunAsGroup(),
                "--memory-limit="
                        + pod.container()
                                .getResources()
                                .getLimits()
                                .get("memory")
                                .getNumericalAmount(),
                "--mount=type=bind,options=rbind:ro,src=/share/" + role + ",dst=" + UnpackedImage.ACCOUNT));
        pod.container()
                .getVolumeMounts()
                .forEach(volume -> command.add("--mount=type=tmpfs,src=tmpfs,dst=" + volume.getMountPath()));
        image.environment(pod).forEach((key, value) -> command.add("--env=" + key + "=" + value));
        command.add(pi.sh("ctr --namespace k8s.io images list --quiet | grep fairlead:")
                .strip());
        command.add(role);
        command.addAll(image.commandOf(pod));
        pi.sh(String.join(" ", command));
    }

    private static void awaitLog(Guest pi, String role, String text) {
        eventually()
                .untilAsserted(() ->
                        assertThat(pi.logs.resolve(role + ".log")).content().contains(text));
    }

    /** Debian has no such kernel, so QEMU's user mode tells the JVM that its pages are that large. */
    @Test
    void theJvmStartsWithPagesOf64KiB() throws IOException {
        Path root = UnpackedImage.into(folder, "arm64").root();
        String java = "qemu-aarch64 -p 65536 -L %1$s %1$s/opt/java/bin/java @%1$s/app/jvm.options %2$s -version";
        String exports = "export LD_LIBRARY_PATH=%1$s/opt/java/lib:%1$s/usr/lib/aarch64-linux-gnu; ".formatted(root);
        assertThat(Host.CONTROL.sh(exports + java.formatted(root, "-Xss256k") + " || true"))
                .as("the emulation is true to such a kernel")
                .contains("stack size specified is too small");
        assertThat(Host.CONTROL.sh(exports + java.formatted(root, ""))).contains("openjdk version");
    }
}
