package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one team's Services, and one node's speaker, can do to the others'. */
class TenantsTest extends LabTest {
    @BeforeEach
    void createPoolAndNamespace() {
        create(Manifests.pool("p", "198.18.14.1-198.18.14.9", "fd00:18::e:1-fd00:18::e:ff"));
        lab.apply("{apiVersion: v1, kind: Namespace, metadata: {name: other}}");
    }

    private static Service ofOthers(Service service) {
        service.getMetadata().setNamespace("other");
        return service;
    }

    private static Service external(String name, String... addresses) {
        return ofOthers(Manifests.service(name)
                .edit()
                .editSpec()
                .withType("ClusterIP")
                .withExternalIPs(addresses)
                .endSpec()
                .build());
    }

    @Test
    void externalIpsAreNotGivenOutAndAHijackerIsNamed() {
        Service inner = create(external("inner", "198.18.14.1", "198.18.014.2"));
        awaitDescribed("flpool", "p", "other/inner has 198.18.14.1 in spec.externalIPs");
        Ip address = serve(Manifests.service("web"), lab.node("node1"));
        assertThat(address).isGreaterThan(Ip.parse("198.18.14.2"));

        Service thief = create(external("thief", address.toString()));
        assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.ExternalIPConflict))
                .contains("other/thief", "TCP/80");
        assertThat(new Laptop(lab.client).run("explain", "web").output())
                .contains("broken: ExternalIPConflict", "other/thief");
        api.resource(thief).delete();
        api.resource(inner).delete();
        cluster.awaitAnnounced("web");
    }

    @Test
    void theChartsPolicyRefusesExternalIpsInsideThePools() {
        lab.fairlead.installChart("--set=admission.denyExternalIPsInPools=true");
        try {
            Map<String, Boolean> admitted = Map.of(
                    "198.18.14.1",
                    false,
                    "198.18.14.9",
                    false,
                    "198.18.014.9",
                    false,
                    "::ffff:198.18.14.1",
                    false,
                    "FD00:18:0::E:0A",
                    false,
                    "198.18.14.10",
                    true,
                    "198.18.13.255",
                    true,
                    "fd00:18::e:100",
                    true,
                    "fd00:18::e:0",
                    true);
            admitted.forEach((address, expected) -> Cluster.eventually().untilAsserted(() -> {
                Throwable refusal = catchThrowable(
                        () -> api.resource(external("try", address)).dryRun().create());
                assertThat(String.valueOf(refusal))
                        .as(address)
                        .matches(expected ? "null" : "(?s).*denied request: (Write|spec.externalIPs has).*");
            }));
        } finally {
            lab.fairlead.installChart("--reset-values");
        }
    }

    @Test
    void aReleasedAddressWaitsForItsServiceAcrossARestartOfTheOperator() {
        create(annotated("shop", Names.ADDRESSES, "198.18.14.5"));
        Ip address = cluster.awaitAnnounced("shop");
        Service stranger = create(ofOthers(annotated("stranger", Names.ADDRESSES, "198.18.14.5")));
        deleteService("shop");
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            awaitOnlyAnswerFrom(sniffer, address);
        }
        assertThat(lab.kubectl("get", "flclaims")).contains("true").doesNotContain("Announced");
        lab.fairlead.operator().stop();
        lab.fairlead.startOperator();

        Cluster.eventually()
                .until(() -> lab.kubectl("describe", "service", "--namespace=other", "stranger")
                        .contains("AddressReserved"));
        create(Manifests.service("shop"));
        assertThat(cluster.awaitAnnounced("shop")).isEqualTo(address);
        assertThat(Services.ingress(api.resource(stranger).require())).isEmpty();
    }

    @Test
    void theFirstOwnerHearsOfAJoinAndKeepsItsAddressInAClash() {
        create(annotated("shop", Names.SHARING_KEY, "web"));
        Ip address = cluster.awaitAnnounced("shop");
        Service late = ofOthers(annotated("late", Names.SHARING_KEY, "web"));
        late.getSpec().getPorts().forEach(port -> port.setPort(443));
        create(late);
        awaitDescribed("service", "shop", "AddressShared", "other/late now shares " + address);

        patchService("shop", "{'spec':{'ports':[{'name':'tls','port':443}]}}");
        Cluster.eventually()
                .until(() -> lab.kubectl("describe", "service", "--namespace=other", "late")
                        .contains("AddressYielded"));
        Cluster.eventually()
                .until(() -> cluster.claim(address).getSpec().services().size() == 1);
        assertThat(cluster.addresses("shop")).containsExactly(address);
    }

    @Test
    void aMisspelledAnnotationAndAnImpossibleLabelValueAreNamed() {
        create(annotated("web", "fairlead.io/address", "198.18.14.5"));

        awaitDescribed("service", "web", "Warning AssignedWithWarnings", "Did you mean fairlead.io/addresses?");
        assertThat(new Laptop(lab.client).run("explain", "web", "--wait=0").output())
                .contains("fairlead.io/addresses?");
        assertThatThrownBy(() -> create(Manifests.advertisement("n1, n2"))).hasMessageContaining("values[0]");
    }

    @Test
    void otherServicesAnnotationsCostTheOperatorNoMemory() {
        String large = "x".repeat(250_000);
        lab.fairlead.operator().stop();
        IntStream.range(0, 500)
                .parallel()
                .forEach(n -> create(new ServiceBuilder()
                        .withNewMetadata()
                        .withNamespace("other")
                        .withName("large" + n)
                        .addToAnnotations("note", large)
                        .endMetadata()
                        .withNewSpec()
                        .withType("ExternalName")
                        .withExternalName("example.com")
                        .endSpec()
                        .build()));
        try {
            Daemon operator = lab.fairlead.startOperator();
            create(Manifests.service("web"));
            cluster.awaitAnnounced("web");
            assertThat(operator.liveHeapMb()).isLessThan(45);
        } finally {
            lab.kubectl("delete", "--raw=/api/v1/namespaces/other/services");
        }
    }

    @ParameterizedTest(name = "{0} of {1} writes {2}: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            speaker  | node1 | lease fairlead-speaker-node1  | true
            speaker  | node1 | lease fairlead-speaker-node2  | false
            speaker  | node1 | lease fairlead-operator       | false
            speaker  |       | lease fairlead-operator       | false
            balancer | node1 | lease fairlead-operator       | false
            balancer | node1 | lease fairlead-speaker-node1  | false
            speaker  | node1 | flspeaker node1               | true
            speaker  | node1 | flspeaker node2               | false
            speaker  | node1 | flclaim 198.18.14.5           | true
            speaker  | node2 | flclaim 198.18.14.5           | false
            """)
    void aRoleOnANodeWritesOnlyThatNodesObjects(String role, String node, String object, boolean allowed) {
        if (object.startsWith("flclaim")) {
            create(Manifests.advertisement("node1"));
            create(annotated("web", Names.ADDRESSES, "198.18.14.5"));
            cluster.awaitAnnounced("web");
        }
        Config config = new ConfigBuilder(api.getConfiguration())
                .withImpersonateUsername("system:serviceaccount:fairlead-system:fairlead-" + role)
                .withImpersonateExtras(
                        node == null ? Map.of() : Map.of("authentication.kubernetes.io%2Fnode-name", List.of(node)))
                .build();
        try (KubernetesClient as =
                new KubernetesClientBuilder().withConfig(config).build()) {
            String name = object.substring(object.indexOf(' ') + 1);
            Cluster.eventually().untilAsserted(() -> {
                Throwable refusal = catchThrowable(() -> {
                    switch (object.substring(0, object.indexOf(' '))) {
                        case "lease" ->
                            as.resource(api.leases()
                                            .inNamespace(Names.DEFAULT_NAMESPACE)
                                            .withName(name)
                                            .require())
                                    .dryRun()
                                    .update();
                        case "flspeaker" ->
                            as.resource(api.resources(Speaker.class)
                                            .withName(name)
                                            .require())
                                    .dryRun()
                                    .updateStatus();
                        default ->
                            as.resource(cluster.claim(Ip.parse(name))).dryRun().updateStatus();
                    }
                });
                assertThat(String.valueOf(refusal)).matches(allowed ? "null" : "(?s).*own node's.*");
            });
        }
    }
}
