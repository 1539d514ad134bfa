package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.net.Ip;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The steps of docs/metallb.md. MetalLB is played by its objects, its marks on Services, and a machine that answers ARP. */
class MetalLbSwitchTest extends LabTest {
    private static final String CONFIG = "e2e/src/test/resources/metallb/config.yaml";
    private static final List<String> KINDS = List.of("IPAddressPool", "L2Advertisement", "BGPAdvertisement");
    private static final Ip ON_LAN = Ip.parse("198.18.7.9");
    private static final Ip ROUTED = Ip.parse("198.18.8.5");

    private static String plural(String kind) {
        return kind.toLowerCase(Locale.ROOT) + "s";
    }

    private static void installMetalLbsObjects() {
        for (String kind : KINDS) {
            lab.apply("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: %1$s.metallb.io}
                    spec:
                      group: metallb.io
                      scope: Namespaced
                      names: {kind: %2$s, plural: %1$s}
                      versions:
                        - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                    """.formatted(plural(kind), kind));
        }
        eventually()
                .until(() -> lab.client
                                .attempt("kubectl", "apply", "--filename=" + CONFIG)
                                .exitCode()
                        == 0);
    }

    @AfterEach
    void removeMetalLbsObjects() {
        KINDS.forEach(kind -> lab.kubectl("delete", "crd", "--ignore-not-found", plural(kind) + ".metallb.io"));
    }

    private static void servedByMetalLb(String name, String annotationDomain, String pool, Ip address) {
        api.resource(create(annotated(name, annotationDomain + "/ip-allocated-from-pool", pool)))
                .editStatus(live -> live.edit()
                        .editStatus()
                        .editLoadBalancer()
                        .addNewIngress()
                        .withIp(address.toString())
                        .endIngress()
                        .endLoadBalancer()
                        .endStatus()
                        .build());
    }

    @Test
    void noAddressChanges() {
        lab.fairlead.operator().stop();
        installMetalLbsObjects();
        assertThat(lab.client.run("bin/fairlead", "init")).contains("fairlead init --from-metallb");
        lab.pods.start("web", "web", lab.nodes.getFirst());
        servedByMetalLb("web", "metallb.io", "lan", ON_LAN);
        servedByMetalLb("routed", "metallb.universe.tf", "routed", ROUTED);
        Host oldSpeaker = lab.lan.addHost("metallb", 77);

        try (AddressHistory _ = new AddressHistory(api);
                Sniffer sniffer = new Sniffer(lab.client)) {
            try {
                oldSpeaker.run("ip", "address", "add", ON_LAN + "/32", "dev", "eth0");
                lab.fairlead.startOperator();
                cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AddressOutsidePools);

                assertThat(lab.client.run("bin/fairlead", "init", "--from-metallb", "--apply"))
                        .contains("BGPAdvertisement \"uplink\" is not supported", "\"routed\" gets announce: false");
                cluster.awaitReason("web", Names.ANNOUNCED, Reason.AddressConflict);
                awaitOnlyAnswerFrom(sniffer, ON_LAN, oldSpeaker);
            } finally {
                lab.lan.remove(oldSpeaker);
            }
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(ON_LAN);
            awaitOnlyAnswerFrom(sniffer, ON_LAN, lab.node("node2"));
            assertThat(cluster.awaitPage(ON_LAN, 80)).contains("web");

            cluster.awaitReason("routed", Names.ANNOUNCED, Reason.AnnouncementOff);
            assertThat(cluster.addresses("routed")).containsExactly(ROUTED);
            assertThat(sniffer.whoHas(ROUTED)).isEmpty();
        }

        create(annotated("new", "metallb.io/loadBalancerIPs", "198.18.7.15"));
        create(annotated("old", "metallb.universe.tf/address-pool", "routed"));
        assertThat(cluster.awaitAnnounced("new")).hasToString("198.18.7.15");
        cluster.awaitReason("old", Names.ANNOUNCED, Reason.AnnouncementOff);
        assertThat(lab.kubectl("get", "flpools,fairlead", "--output=name"))
                .contains("ipaddresspool.fairlead.io/lan")
                .doesNotContain("metallb.io");
    }

    @Test
    void applyingLeavesAPoolOfTheSameNameAloneAndGoesOn() {
        create(Manifests.pool("lan", "198.18.9.1"));
        Host.Result result = lab.client.attempt("bin/fairlead", "init", "--from-metallb", CONFIG, "--apply");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output())
                .contains("IPAddressPool \"lan\" exists with other settings", "Applied IPAddressPool \"routed\"");
        assertThat(lab.kubectl("get", "flpool", "lan", "--output=jsonpath={.spec.addresses[*]}"))
                .isEqualTo("198.18.9.1");
    }
}
