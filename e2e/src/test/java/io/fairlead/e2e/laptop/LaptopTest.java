package io.fairlead.e2e.laptop;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.Page;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.RoleRuntime;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** A user's first day with kind or minikube. The tests share one cluster, and each goes on where the last has ended. */
@Tag("laptop")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class LaptopTest {
    static final String ADDRESS = "[0-9]+(\\.[0-9]+){3}";

    Terminal user;

    abstract String createCommand();

    abstract String deleteCommand();

    /** Only a second node can see that an address answers. */
    abstract String verdict();

    @BeforeAll
    void createTheCluster() {
        user = Terminal.open();
        user.types(createCommand());
        eventually()
                .until(() -> user.tries("kubectl get serviceaccount default").exitCode() == 0);
        user.types("kubectl wait nodes --all --for=condition=Ready --timeout=15m");
    }

    @AfterEach
    void noteTheState() {
        user.tries("""
                kubectl get nodes,pods,services --all-namespaces --output wide
                kubectl get events --all-namespaces --sort-by=.lastTimestamp
                kubectl logs --namespace fairlead-system --selector app.kubernetes.io/name=fairlead --prefix --tail=100""");
    }

    @AfterAll
    void deleteTheCluster() {
        if (user != null) {
            user.types(deleteCommand());
        }
    }

    /** Each look starts a program, which takes an emulated cluster's time from it. */
    static ConditionFactory eventually() {
        return Cluster.eventually().pollInterval(Duration.ofSeconds(5));
    }

    static Page example(String name) {
        return new Page(Path.of("examples", name, "README.md"));
    }

    String externalIp(String service) {
        return user.types("kubectl get service " + service + " -o 'jsonpath={.status.loadBalancer.ingress[*].ip}'");
    }

    String awaitExternalIp(String service) {
        return eventually().alias(service + "'s address").until(() -> externalIp(service), ip -> ip.matches(ADDRESS));
    }

    void awaitOutput(String commands, String... texts) {
        eventually()
                .untilAsserted(() -> assertThat(user.tries(commands).output()).contains(texts));
    }

    void awaitPage(String hostAndPort, String pod) {
        awaitOutput("curl --silent --max-time 10 http://" + hostAndPort, pod);
    }

    void awaitPods(String deployment) {
        user.types("kubectl rollout status --timeout=15m deployment/" + deployment);
    }

    /** The page writes fairlead for bin/fairlead. */
    private static String onThePath(String command) {
        return "PATH=$PWD/bin:$PATH " + command;
    }

    @Test
    @Order(1)
    void theLaptopExampleNeedsNothingInTheCluster() {
        Page page = example("laptop");
        user.types(page.line("kubectl apply"));
        awaitPods("hello");
        try (var _ = user.opens(onThePath(page.line("fairlead tunnel")))) {
            awaitOutput(page.code("kubectl get service"), "127.0.0.1");
            eventually().until(() -> answers(page.line("curl")).size() == 6);
        }
        assertThat(externalIp("hello")).isEmpty();
        try (var _ = user.opens(onThePath(page.line("fairlead tunnel") + " " + page.code("--via")))) {
            awaitTurns(page.line("curl"));
        }
        try (var _ = user.opens(onThePath(page.line("fairlead forward")))) {
            awaitTurns(page.line("curl").replace(":8000", ":9000"));
            assertThat(externalIp("hello")).isEmpty();
        }
        user.types("kubectl delete -f examples/laptop/app.yaml");
    }

    private List<String> answers(String curl) {
        return user.tries(curl + " --silent --max-time 20")
                .output()
                .lines()
                .filter(line -> line.startsWith("hello-"))
                .toList();
    }

    private void awaitTurns(String curl) {
        eventually().untilAsserted(() -> {
            List<String> pods = answers(curl);
            assertThat(pods).hasSize(6);
            assertThat(pods.subList(0, 3)).doesNotHaveDuplicates().isEqualTo(pods.subList(3, 6));
        });
    }

    @Test
    @Order(2)
    void theReadmeTakesAWaitingServiceToAPageAndDescribeTellsEachStage() {
        List<String> steps = Page.README.code("./dev install").lines().toList();
        assertThat(steps).hasSize(4);
        user.types(steps.get(2));
        assertThat(user.types("kubectl get service web")).contains("<pending>");

        assertThat(user.types(steps.get(0))).contains("Fairlead is installed");
        assertThat(user.types("kubectl get daemonset fairlead-speaker -n fairlead-system -o 'jsonpath={..command[0]}'"))
                .endsWith(RoleRuntime.CHOSEN == RoleRuntime.NATIVE ? "/fairlead" : "java");
        awaitOutput("kubectl describe service web", "NoPool", "fairlead init");

        assertThat(user.types(steps.get(1))).contains("Applied IPAddressPool");
        user.types(steps.get(2));
        try (var watch = user.opens(steps.get(3))) {
            String address = awaitExternalIp("web");
            eventually().until(watch::shows, lines -> lines.contains(address));
            awaitPage(address, "web-");
        }
        awaitOutput("kubectl describe service web", "Assigned", " Announced ");
        awaitPods("web");
        awaitOutput("bin/fairlead status", "No fault found");
    }

    @Test
    @Order(3)
    void thePortMysteryIsSpelledOutAndTheAddressOutlivesItsNodePort() {
        Page page = example("port-mystery");
        user.types(page.line("kubectl apply"));
        String address = awaitExternalIp("foo-service");
        awaitOutput(page.line("kubectl describe"), address + ":5678 (TCP) -> pod port 8080; NodePort");
        awaitPage(address + ":5678", "foo-app");
        awaitPage(address + ":5678", "bar-app");
        awaitOutput(
                onThePath(page.code("fairlead explain")), "(LoadBalancer): " + verdict() + "\n", "foo-app", "bar-app");

        user.types(page.line("kubectl patch"));
        awaitOutput("kubectl get service foo-service", " 5678/TCP");
        awaitPage(address + ":5678", "-app");
        user.types("kubectl delete -f examples/port-mystery/app.yaml");
    }
}
