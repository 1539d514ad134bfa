package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Host;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(10)
class UninstallTest extends InstalledTest {
    @Test
    void nothingIsLeftThatTakesTrafficOrClaimsToDoSo() {
        createPool();
        create(service("plain"));
        create(balanced(service("balanced")));
        cluster.awaitReason("balanced", Names.BALANCED, Reason.Balanced);
        List<Ip> addresses = List.of(awaitServed("plain"), awaitServed("balanced"));

        Host.CONTROL.run("helm", "uninstall", "fairlead", "--namespace", Names.DEFAULT_NAMESPACE);

        assertThat(lab.kubectl("get", "services,flspeakers", "--namespace", Names.DEFAULT_NAMESPACE, "--output=name"))
                .isEmpty();
        for (String service : List.of("plain", "balanced")) {
            cluster.awaitReason(service, Names.ANNOUNCED, Reason.Uninstalled);
        }
        cluster.awaitReason("balanced", Names.BALANCED, Reason.Uninstalled);
        assertThat(cluster.claims()).hasSize(4).allMatch(claim -> claim.getStatus() == null);
        eventually().untilAsserted(() -> {
            assertThat(lab.kubectl(
                            "get",
                            "all,leases,endpointslices",
                            "--namespace",
                            Names.DEFAULT_NAMESPACE,
                            "--output=name"))
                    .isEmpty();
            assertThat(guest.sh("iptables-save")).doesNotContain(Names.DEFAULT_NAMESPACE);
        });
        assertThat(lab.kubectl("get", "clusterroles,clusterrolebindings,validatingadmissionpolicies", "--output=name"))
                .doesNotContain("fairlead");
        forgetNeighbours();
        assertThat(addresses)
                .allMatch(address -> cluster.fetch(address, 80, "/").isEmpty());
    }
}
