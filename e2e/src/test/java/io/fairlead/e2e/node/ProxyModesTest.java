package io.fairlead.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Ip;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(7)
class ProxyModesTest extends InstalledTest {
    @AfterEach
    void restoreIptables() {
        guest.sh("start-proxy --proxy-mode=iptables");
    }

    @Test
    void plainAndBalancedServicesAnswerInEveryMode() {
        keepTheBalancerForTheNextTest();
        createPool();
        create(balanced(service("balanced")));
        cluster.awaitReason("balanced", Names.BALANCED, Reason.Balanced);

        assertServedUnder("ipvs", "--proxy-mode=ipvs", "ip address show kube-ipvs0");
        assertServedUnder("strict", "--proxy-mode=ipvs --ipvs-strict-arp", "ip address show kube-ipvs0");
        assertServedUnder("nftables", "--proxy-mode=nftables", "nft list table ip kube-proxy");
    }

    /** Its start takes over a minute. This Service asks for it, and gets no address. */
    private static void keepTheBalancerForTheNextTest() {
        lab.kubectl("create", "namespace", "keeper");
        Service keeper = balanced(service("keeper"));
        keeper.getMetadata().setNamespace("keeper");
        keeper.getMetadata().getAnnotations().put(Names.POOL, "none");
        create(keeper);
    }

    /** A new Service each time, so that the conflict check too meets the mode. */
    private static void assertServedUnder(String service, String flags, String showRules) {
        guest.sh("start-proxy " + flags);
        create(service(service));
        Ip address = awaitServed(service);
        assertThat(guest.sh(showRules)).contains(" " + address);
        assertThat(guest.sh("iptables-save -t nat")).doesNotContain("KUBE-SEP");
        forgetNeighbours();
        cluster.addresses("balanced").forEach(each -> awaitRoundRobin(each.withPort(80)));
    }
}
