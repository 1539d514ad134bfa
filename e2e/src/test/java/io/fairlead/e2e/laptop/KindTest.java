package io.fairlead.e2e.laptop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** On the two nodes of the example kind-localhost. */
class KindTest extends LaptopTest {
    private static final String CONTROL_PLANE = System.getenv("KIND_CLUSTER_NAME") + "-control-plane";
    private static final String WORKER = System.getenv("KIND_CLUSTER_NAME") + "-worker";

    private final List<String> localhostSteps =
            example("kind-localhost").code("kind create").lines().toList();

    @Override
    String createCommand() {
        return localhostSteps.getFirst() + " --image $KIND_NODE_IMAGE --retain";
    }

    @Override
    String deleteCommand() {
        return "kind delete cluster";
    }

    @Override
    String verdict() {
        return "healthy";
    }

    private String placement() {
        return user.tries("kubectl get addressclaims -o 'jsonpath={..placement.holder} in term {..placement.term}'")
                .output();
    }

    private void assertAnswers(String node, String address) {
        awaitPage(address, "web-");
        String mac = user.types("docker exec " + node + " cat /sys/class/net/eth0/address");
        assertThat(user.types("ip neighbour show " + address)).contains(mac.strip());
    }

    @Test
    @Order(4)
    void aMinutesSleepMovesNothing() throws InterruptedException {
        String address = externalIp("web");
        awaitOutput("kubectl get addressclaims -o 'jsonpath={..placement.standbys}'", CONTROL_PLANE);
        String before = placement();
        assertThat(before).startsWith(WORKER + " in term");

        user.types("docker pause %1$s %2$s; sleep 60; docker unpause %1$s %2$s".formatted(CONTROL_PLANE, WORKER));

        // Longer than any lease that the sleep has outlasted, and than Kubernetes waits for a silent node.
        Thread.sleep(Duration.ofSeconds(75));
        awaitOutput("bin/fairlead status", "No fault found");
        assertThat(placement()).isEqualTo(before);
        // The laptop must ask for the address anew. Through Docker, that needs no sudo.
        user.types(
                "docker run --rm --network host --cap-add NET_ADMIN --entrypoint ip $KIND_NODE_IMAGE neighbour flush to "
                        + address);
        assertAnswers(WORKER, address);
    }

    @Test
    @Order(5)
    void stoppingTheHoldersContainerMovesTheAddress() {
        String address = externalIp("web");
        // The pods must outlive the holder.
        user.types("kubectl patch deployment web -p '{\"spec\": {\"template\": {\"spec\": {\"nodeName\": \"%s\"}}}}'"
                .formatted(CONTROL_PLANE));
        awaitPods("web");
        assertAnswers(WORKER, address);

        user.types("docker stop " + WORKER);
        try {
            assertAnswers(CONTROL_PLANE, address);
            assertThat(externalIp("web")).isEqualTo(address);
        } finally {
            user.types("docker start " + WORKER);
        }
        awaitOutput("bin/fairlead status", "No fault found");
        awaitPage(address, "web-");
    }

    @Test
    @Order(6)
    void theNodesOwnAddressAnswersOnLocalhostThroughAPortMapping() {
        user.types("kubectl delete -f examples/quick-start/web.yaml; kubectl delete ipaddresspools --all");

        user.types(String.join("\n", localhostSteps.subList(1, localhostSteps.size() - 1)));

        awaitOutput(localhostSteps.getLast(), "web-");
        assertThat(user.types("kubectl get node " + CONTROL_PLANE + " --output wide"))
                .contains(" " + awaitExternalIp("web") + " ");
    }
}
