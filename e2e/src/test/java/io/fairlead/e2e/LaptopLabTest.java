package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.PortForwardStandIn;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** For tests in which the client is a laptop. */
abstract class LaptopLabTest extends LabTest {
    final Laptop laptop = new Laptop(lab.client);
    final PortForwardStandIn kubelets = new PortForwardStandIn(lab);

    @AfterEach
    void stopKubelets() {
        kubelets.close();
    }

    /** As on a Mac, where the nodes are inside a virtual machine and only the API server shows. */
    static void hideNodes() {
        lab.lan.drop("ip saddr 198.18.0.100 ip daddr != 198.18.0.1");
    }

    static List<String> applyLaptopExample() {
        lab.applyFile(Lab.CHECKOUT.resolve("examples/laptop/app.yaml"));
        return lab.pods.names();
    }

    /** Waits until requests on one connection reach these pods, each as often as the others. */
    void awaitTurns(String hostAndPort, List<String> pods) {
        List<String> twiceEach = Stream.concat(pods.stream(), pods.stream()).toList();
        eventually()
                .untilAsserted(() -> assertThat(laptop.fetch(hostAndPort, twiceEach.size()))
                        .containsExactlyInAnyOrderElementsOf(twiceEach));
    }
}
