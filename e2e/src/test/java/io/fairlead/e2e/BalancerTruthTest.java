package io.fairlead.e2e;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Http2Load;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The balancer does what its condition says, and what kube-proxy would. One balancer serves each test. */
class BalancerTruthTest extends LabTest {
    private final Balancers balancers = new Balancers(lab);
    private final Host node = lab.node("node1");

    @BeforeEach
    void createPool() {
        create(Manifests.advertisement("node1"));
        create(Manifests.uncheckedPool("lan", "198.18.1.1-198.18.1.60"));
    }

    @AfterEach
    void stopBalancers() {
        balancers.close();
    }

    private static Service balanced(String name) {
        return annotated(name, BalanceOptions.BALANCE, "round-robin");
    }

    /** Each endpoint is an address, then its conditions. */
    private record Case(String name, List<String> ranges, String slicePort, List<String> endpoints) {}

    @Test
    void everyServiceIsReadAsKubeProxyReadsIt() {
        String a = lab.pods.start("a", "none", node).ipv4().toString();
        String b = lab.pods.start("b", "none", lab.node("node2")).ipv4().toString();
        String ending = "ready: false, terminating: true";
        List<String> justA = List.of(a + " ready: true");
        List<Case> cases = List.of(
                new Case("plain", List.of(), "tcp", List.of(a + " ", b + " ready: true")),
                new Case("zeros", List.of("198.18.0.0/16", "010.0.0.0/8"), "tcp", justA),
                new Case("padded", List.of(" 198.018.0.0/16 "), "tcp", justA),
                new Case("host-bits", List.of("198.18.77.77/16"), "tcp", justA),
                new Case("outside", List.of("203.0.113.0/24"), "tcp", justA),
                new Case("other-family", List.of("2001:db8::/32"), "tcp", justA),
                new Case("everyone", List.of("203.0.113.0/24", "0.0.0.0/0"), "tcp", justA),
                new Case("padded-pod", List.of(), "tcp", List.of(a.replace("10.", "010.") + " ")),
                new Case("other-port", List.of(), "other", justA),
                new Case("unready", List.of(), "tcp", List.of(a + " ready: false", b + " ")),
                new Case("none-ready", List.of(), "tcp", List.of(a + " ready: false, serving: true")),
                new Case("ending", List.of(), "tcp", List.of(a + " " + ending + ", serving: true", b + " ready: true")),
                new Case(
                        "all-ending",
                        List.of(),
                        "tcp",
                        List.of(a + " " + ending + ", serving: true", b + " " + ending + ", serving: false")),
                new Case("unsaid", List.of(), "tcp", List.of(a + " " + ending)));
        StringBuilder slices = new StringBuilder();
        for (Case each : cases) {
            for (Service service : List.of(Manifests.service(each.name), balanced(each.name + "-b"))) {
                // Few rules each, since an unprivileged iptables-restore takes only some 700 lines at once.
                service.getSpec().getPorts().removeLast();
                service.getSpec().setAllocateLoadBalancerNodePorts(false);
                service.getSpec().setSelector(null);
                service.getSpec().setLoadBalancerSourceRanges(each.ranges);
                create(service);
                slices.append(slice(service.getMetadata().getName(), each));
            }
        }
        lab.apply(slices.toString());
        balancers.startOn(List.of(node));
        balancers.awaitRoute("unsaid-b");
        cases.forEach(each -> cluster.awaitReason(each.name + "-b", Names.BALANCED, Reason.Balanced));

        Cluster.eventually().untilAsserted(() -> {
            Map<String, Set<String>> byKubeProxy = podsThatAnswer(cases, "");
            assertThat(Set.copyOf(byKubeProxy.values())).as("outcomes").hasSize(4);
            assertThat(podsThatAnswer(cases, "-b")).isEqualTo(byKubeProxy);
        });
        api.discovery()
                .v1()
                .endpointSlices()
                .inNamespace("default")
                .withLabel("by-hand")
                .delete();
    }

    private static String slice(String service, Case of) {
        return """
                ---
                apiVersion: discovery.k8s.io/v1
                kind: EndpointSlice
                metadata: {name: %1$s, labels: {kubernetes.io/service-name: %1$s, by-hand: "true"}}
                addressType: IPv4
                ports: [{name: %2$s, port: 8080}]
                endpoints: [%3$s]
                """.formatted(
                        service,
                        of.slicePort,
                        of.endpoints.stream()
                                .map(endpoint -> "{addresses: [\"%s\"], conditions: {%s}}"
                                        .formatted((Object[]) endpoint.split(" ", 2)))
                                .collect(joining(", ")));
    }

    private static Map<String, Set<String>> podsThatAnswer(List<Case> cases, String suffix) {
        return cases.stream().collect(toMap(Case::name, each -> {
            String url = "http://" + cluster.addresses(each.name + suffix).getFirst() + "/?[1-12]";
            return Set.copyOf(lab.client
                    .attempt("curl", "-s", "--fail-early", "--max-time", "1", "-H", "Connection: close", url)
                    .output()
                    .lines()
                    .toList());
        }));
    }

    @Test
    void aBalancerConfirmsWhatItServesAndRestartsWithoutTheApiServer() {
        lab.pods.start("web", "web", node);
        create(balanced("web"));
        Balancers.Instance balancer = balancers.startOn(List.of(node)).getFirst();
        Ip address = balancers.awaitRoute("web");
        Workload pod = balancers.workload(node, balancer.name());
        Path saved = Lab.WORK.resolve(balancer.name() + "/var/lib/fairlead/services.json");
        Cluster.eventually()
                .ignoreExceptions()
                .until(() -> Files.readString(saved)
                        .contains(lab.pods.host("web").ipv4().toString()));

        lab.lan.hideApiServerFrom(balancer.host());
        balancers.restart(balancer, pod).process().awaitLog("1 saved Services");
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
        patchService("web", "{'metadata':{'annotations':{'fairlead.io/balance':'least-connections'}}}");
        assertThat(cluster.awaitReason("web", Names.BALANCED, Reason.BalancerUnconfirmed))
                .contains("node1");

        lab.lan.heal();
        assertThat(cluster.awaitReason("web", Names.BALANCED, Reason.Balanced)).contains("least-connections");
    }

    /** Cilium's rule: a second owner of an address is refused, and is looked at again only when it changes. */
    private static final class SoleOwner implements Watcher<Service> {
        volatile String owner = "";

        @Override
        public void eventReceived(Action action, Service service) {
            String name = service.getMetadata().getName();
            if (!name.contains("sole")) {
                return;
            }
            boolean wants = action != Action.DELETED
                    && Services.ingress(service).stream().anyMatch(each -> !"Proxy".equals(each.getIpMode()));
            owner = owner.isEmpty() || owner.equals(name) ? (wants ? name : "") : owner;
        }

        @Override
        public void onClose(WatcherException cause) {
            owner = cause.toString();
        }
    }

    @Test
    void aProxyThatAllowsOneOwnerEndsUpWithTheRightOneAndHeavyHttp2Passes() {
        SoleOwner proxy = new SoleOwner();
        String now = api.services().inAnyNamespace().list().getMetadata().getResourceVersion();
        try (var _ = api.services().inAnyNamespace().withResourceVersion(now).watch(proxy);
                Http2Load load = new Http2Load(lab, lab.pods.start("web", "web", node))) {
            Service service = Manifests.service("sole");
            service.getSpec().getPorts().getFirst().setAppProtocol("kubernetes.io/h2c");
            service.getSpec().getPorts().getFirst().setTargetPort(new IntOrString(Http2Load.PORT));
            create(service);
            Cluster.eventually().until(() -> proxy.owner, "sole"::equals);

            lab.kubectl("annotate", "service", "sole", "fairlead.io/balance=round-robin");
            balancers.startOn(List.of(node));
            Ip address = balancers.awaitRoute("sole");
            Cluster.eventually().until(() -> proxy.owner, owner -> owner.startsWith("shadow-sole"));
            assertThat(load.download(address.withPort(80), 20, "-w16", "-W16")).contains("2000 succeeded");

            lab.kubectl("annotate", "service", "sole", "fairlead.io/balance-");
            Cluster.eventually().until(() -> proxy.owner, "sole"::equals);
        }
    }
}
