package io.fairlead.e2e.lab;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A lab in which one node is a {@link Guest} with a kubelet and containerd, beside the namespace node1. */
public final class RealNode {
    public static final String NAME = "guest";
    private static final int NUMBER = 21;

    public final Lab lab;
    public final Guest guest;

    public RealNode(Consumer<String> progress) {
        lab = Lab.forKubelets(progress);
        Path share = Guest.share(NAME);
        lab.controlPlane.writeNodeCredentials(share);
        // The API server's replies, and node1's traffic, must find the guest's pods.
        for (Host machine : List.of(Host.CONTROL, lab.nodes.getFirst())) {
            machine.sh("ip route add 10.244.9.0/24 via 198.18.0.%1$d; ip route add fd00:244:0:9::/64 via fd00:18::%1$d"
                    .formatted(NUMBER));
        }
        progress.accept("Booting the guest, with containerd, a kubelet and kube-proxy");
        guest = new Guest(NAME, NUMBER, Guest.OWN_ARCHITECTURE);
        Cluster.eventually().alias("the guest to be Ready").until(this::isReady);
    }

    private boolean isReady() {
        return lab.api.nodes().withName(NAME).isReady();
    }

    /** Loads the image that ./dev image has built. */
    public void loadImage() {
        guest.load(Lab.CHECKOUT.resolve("dist/target/image-" + Guest.OWN_ARCHITECTURE + ".tar"));
    }

    /** Installs the chart as docs/install.md says, and waits for its pods. */
    public void install(String... helmFlags) {
        lab.apply("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: fairlead-system, labels: {pod-security.kubernetes.io/enforce: privileged}}
                """);
        lab.fairlead.installChart(Stream.concat(Stream.of("--wait", "--timeout=25m"), Stream.of(helmFlags))
                .toArray(String[]::new));
    }
}
