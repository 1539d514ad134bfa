package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AllocationTest extends LabTest {
    @Test
    void wideningOrDeletingAPoolOrAClaimChangesNoAddress() {
        try (var _ = new AddressHistory(api);
                Sniffer sniffer = new Sniffer(lab.client)) {
            create(Manifests.pool("p", "198.18.1.120-198.18.1.127"));
            create(Manifests.service("a"));
            cluster.awaitGuarded(cluster.awaitAnnounced("a"), 2);
            Stream.of("b", "c").map(Manifests::service).forEach(LabTest::create);
            List<Ip> addresses =
                    Stream.of("a", "b", "c").map(cluster::awaitAnnounced).toList();
            assertThat(addresses.stream().map(cluster::holder))
                    .as("an even spread")
                    .doesNotHaveDuplicates();
            List<String> logs = lab.nodes.stream()
                    .map(node -> lab.fairlead.speaker(node).log())
                    .toList();

            patchPool("p", "{'spec':{'addresses':['198.18.1.117 - 198.18.1.127']}}");
            awaitDescribed("flpool", "p", "Free: 8");
            api.resources(IPAddressPool.class).delete();
            awaitDescribed("service", "a", "AssignedOutsidePools", "It is kept");
            addresses.forEach(address -> awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address)));
            for (int n = 0; n < logs.size(); n++) {
                assertThat(lab.fairlead
                                .speaker(lab.nodes.get(n))
                                .log()
                                .substring(logs.get(n).length()))
                        .doesNotContain("no longer answering", "leaving it");
            }

            AddressClaim deleted = cluster.claim(addresses.getFirst());
            api.resource(deleted).delete();
            Cluster.eventually()
                    .ignoreExceptions()
                    .until(() -> cluster.claim(addresses.getFirst()).getStatus() != null);
            assertThat(cluster.claim(addresses.getFirst()).getSpec().placement().holder())
                    .isEqualTo(deleted.getSpec().placement().holder());
        }
    }

    @Test
    void servicesOfTheSameNameInTwoNamespacesGetTheirOwnAddresses() {
        create(Manifests.pool("p", "198.18.1.0/28"));
        lab.apply("{apiVersion: v1, kind: Namespace, metadata: {name: other}}");
        for (String namespace : List.of("default", "other")) {
            Stream.of("a", "b")
                    .forEach(name -> create(Manifests.service(name)
                            .edit()
                            .editMetadata()
                            .withNamespace(namespace)
                            .endMetadata()
                            .build()));
        }
        Cluster.eventually()
                .until(() -> api.services().inAnyNamespace().list().getItems().stream()
                                .flatMap(service -> Services.ingress(service).stream())
                                .map(LoadBalancerIngress::getIp)
                                .distinct()
                                .count()
                        == 4);
    }

    @Test
    void nonsenseIsRefusedAtApplyAndTheRestIsToldOnThePool() {
        for (String nonsense :
                List.of("banana", "198.18.1.300", "198.18.1.1-20", "198.18.1.0/33", "198.18.001.1", "")) {
            assertThatThrownBy(() -> create(Manifests.pool("bad", nonsense)))
                    .hasMessageContaining("each entry must be a CIDR");
        }
        assertThatThrownBy(() -> create(Manifests.pool(
                        "bad",
                        Collections.nCopies(PoolSpec.MAX_ENTRIES + 1, "198.18.1.1")
                                .toArray(String[]::new))))
                .hasMessageContaining("at most 256");

        create(Manifests.pool("reversed", "198.18.2.6-198.18.2.5"));
        create(Manifests.service("web"));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.PoolInvalid))
                .contains("198.18.2.6-198.18.2.5");
        create(Manifests.pool(
                "typed", " 198.18.1.126/29 ", "198.18.3.1", "198.18.4.81 - 198.18.4.99", "FD00:18::00AB/128"));
        assertThat(cluster.awaitAnnounced("web")).matches(Subnet.parse("198.18.1.126/31")::contains);
        awaitDescribed(
                "flpool", "typed", "Free: 22", "Warning PoolReadyWithWarnings", "read as 198.18.1.126-198.18.1.127");

        // The pool that was edited is the one at fault, although it is the older.
        patchPool("reversed", "{'spec':{'addresses':['198.18.3.1']}}");
        awaitDescribed("flpool", "reversed", "Reason: Overlap", "of pool typed");
        awaitDescribed("flpool", "typed", "Status: True");
    }

    @Test
    void theLansOwnAddressesAreNeverGivenAndTheColumnsAgree() {
        create(Manifests.pool("p", "198.18.0.0/31", "198.18.255.254/31", "fd00:18::/126"));
        create(dualStack(Manifests.service("web")));
        cluster.awaitAnnounced("web");
        assertThat(cluster.addresses("web")).containsExactly(Ip.parse("198.18.255.254"), Ip.parse("fd00:18::2"));
        create(annotated("router", Names.ADDRESSES, "198.18.0.1"));
        assertThat(cluster.awaitReason("router", Names.ADDRESS_ASSIGNED, Reason.InvalidAddress))
                .contains("gateway");

        Cluster.eventually()
                .untilAsserted(
                        () -> assertThat(lab.kubectl("get", "flpools,flclaims").replaceAll(" +", " "))
                                .contains(
                                        "NAME ADDRESSES USED FREE-IPV4 FREE-IPV6 READY REASON",
                                        "fd00:18::/126 2 0 1 True PoolReady",
                                        "NAME SERVICE NAMESPACE POOL HOLDER STATE STANDBYS RESERVED",
                                        "198.18.255.254 web default p node"));
    }

    @Test
    void aNodesOwnAddressIsNeverGiven() {
        create(Manifests.pool("p", "198.18.0.11-198.18.0.14"));
        create(Manifests.service("web"));
        assertThat(cluster.awaitAnnounced("web")).isEqualTo(Ip.parse("198.18.0.14"));
    }

    @Test
    void anIpv6AddressHasOneOwnerAndOneSpelling() {
        create(Manifests.pool("p", "fd00:18::1:0/112"));
        Stream.of("first=fd00:18::1:000a", "second=FD00:18::1:A")
                .map(each -> each.split("=", 2))
                .forEach(each -> {
                    Service service = annotated(each[0], Names.ADDRESSES, each[1]);
                    service.getSpec().setIpFamilies(List.of("IPv6"));
                    create(service);
                    cluster.awaitAnnounced("first");
                });
        String version = cluster.service("first").getMetadata().getResourceVersion();
        assertThat(cluster.awaitReason("second", Names.ADDRESS_ASSIGNED, Reason.AddressInUse))
                .contains("default/first");
        assertThat(Services.ingress(cluster.service("first")).getFirst().getIp())
                .isEqualTo("fd00:18::1:a");
        deleteService("second");
        assertThat(api.services().inNamespace("default").withName("second").get())
                .isNull();
        forAWhile(
                Duration.ofSeconds(1),
                () -> assertThat(cluster.service("first").getMetadata().getResourceVersion())
                        .isEqualTo(version));
    }

    @Test
    void aSecondFamilyComesAndGoesWithoutTouchingTheFirst() {
        create(Manifests.pool("p", "198.18.1.0/28"));
        Service service = Manifests.service("web");
        service.getSpec().setIpFamilyPolicy("PreferDualStack");
        Ip first = serve(service, lab.node("node1"));
        patchPool("p", "{'spec':{'addresses':['198.18.1.0/28','fd00:18::1:0/112']}}");
        Cluster.eventually().until(() -> cluster.addresses("web").size() == 2);
        assertThat(cluster.awaitPage(cluster.addresses("web").getLast(), 80)).isEqualTo("web");
        assertThat(cluster.addresses("web").getFirst()).isEqualTo(first);

        patchService("web", "{'spec':{'ipFamilyPolicy':'SingleStack'}}");
        Cluster.eventually().until(() -> cluster.claims().size() == 1);
        assertThat(cluster.addresses("web")).containsExactly(first);
    }

    @Test
    void aForeignClassIsNeverWrittenToAndItsAddressIsNotGivenAway() {
        Service foreign = Manifests.service("foreign");
        foreign.getSpec().setLoadBalancerClass("example.com/other");
        Service filled = api.resource(create(foreign))
                .editStatus(live -> live.edit()
                        .editStatus()
                        .withNewLoadBalancer()
                        .addNewIngress()
                        .withIp("198.18.1.1")
                        .endIngress()
                        .endLoadBalancer()
                        .endStatus()
                        .build());
        Service ours = Manifests.service("ours");
        ours.getSpec().setLoadBalancerClass(Names.L2_CLASS);
        create(ours);
        create(Manifests.service("classless"));
        cluster.awaitReason("classless", Names.ADDRESS_ASSIGNED, Reason.NoPool);
        create(Manifests.pool("p", "198.18.1.1-198.18.1.3"));
        assertThat(Stream.of("ours", "classless").map(cluster::awaitAnnounced))
                .containsExactlyInAnyOrder(Ip.parse("198.18.1.2"), Ip.parse("198.18.1.3"));
        assertThat(cluster.service("foreign")).isEqualTo(filled);
    }
}
