package io.fairlead.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.RoleRuntime;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** An install with a pool in its values, and then init, on a cluster that has never had Fairlead. */
@Order(1)
class FirstInstallTest extends NodeTest {
    @Test
    void aWaitingServiceGetsAFreeAddressThatAnswers() {
        Host stranger = lab.lan.addHost("stranger", 50);
        stranger.sh("ip address add 198.18.5.1/16 dev eth0; ip address add fd00:18::5:1/64 dev eth0 nodad");
        create(service("waiting"));
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            node.loadImage();
            node.install("--set=pools.first.addresses={198.18.5.1-198.18.5.2,fd00:18::5:1-fd00:18::5:2}");
            awaitServed("waiting");
            assertThat(cluster.addresses("waiting")).containsExactly(Ip.parse("198.18.5.2"), Ip.parse("fd00:18::5:2"));
            assertThat(sniffer.claims(Ip.parse("198.18.5.1"))).isEmpty();
            assertThat(sniffer.claims(Ip.parse("fd00:18::5:1"))).isEmpty();
        } finally {
            lab.lan.remove(stranger);
        }
        assertThat(RoleRuntime.of(awaitPod("speaker").getSpec().getContainers().getFirst()))
                .isEqualTo(RoleRuntime.CHOSEN);
        Confinement.assertAsTheChartSays(guest, awaitPod("operator"), "65532", "0000000000000000");
        Confinement.assertAsTheChartSays(guest, awaitPod("speaker"), "0", "0000000000002000");
        List.of("operator", "speaker").forEach(role -> Confinement.printWorkingSet(guest, awaitPod(role)));

        // Later tests upgrade the release, which would bring its pool back.
        lab.fairlead.installChart("--reuse-values", "--set=pools.first=null");
        lab.kubectl("delete", "flpools", "--all");
        assertThat(lab.client.run("bin/fairlead", "init", "--apply"))
                .contains("198.18.0.0/16", "Applied IPAddressPool");
        lab.kubectl("apply", "--filename=examples/quick-start/web.yaml");
        assertThat(awaitServed("web")).isEqualTo(Ip.parse("198.18.255.240"));
    }

    @Test
    void podSecurityIsEnforced() {
        assertThat(lab.client
                        .attempt("kubectl", "run", "loose", "--image=none", "--privileged", "--dry-run=server")
                        .output())
                .contains("violates PodSecurity");
    }
}
