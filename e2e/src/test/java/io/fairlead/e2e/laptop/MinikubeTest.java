package io.fairlead.e2e.laptop;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.Page;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** On one node, with minikube's Docker driver. */
class MinikubeTest extends LaptopTest {
    @Override
    String createCommand() {
        return "minikube start";
    }

    @Override
    String deleteCommand() {
        return "minikube delete";
    }

    @Override
    String verdict() {
        return "no fault found";
    }

    @Test
    @Order(4)
    void afterAStopAndAStartTheServiceAnswersAtTheSameAddress() {
        String address = externalIp("web");

        user.types("minikube stop");
        assertThat(user.tries("curl --silent --max-time 5 http://" + address).exitCode())
                .isNotZero();
        user.types("minikube start");

        awaitPage(address, "web-");
        assertThat(externalIp("web")).isEqualTo(address);
        awaitOutput("bin/fairlead status", "No fault found");
    }

    @Test
    @Order(5)
    void theReadmesForwardReachesThePods() {
        try (var _ = user.opens(Page.README.code("fairlead forward"))) {
            awaitPage("127.0.0.1:8080", "web-");
        }
    }

    @Test
    @Order(6)
    void anotherInstallKeepsTheValuesAndThePods() {
        String pods = "kubectl get pods --namespace fairlead-system --output name";
        String before = user.types(pods);
        user.types("./dev install --set pools.spare.addresses={198.18.5.1-198.18.5.2}");

        assertThat(user.types("./dev install")).contains("The image is up to date", "Fairlead is upgraded");

        assertThat(user.types("kubectl get ipaddresspools --output name")).contains("/spare");
        assertThat(user.types(pods)).isEqualTo(before);
    }
}
