package io.fairlead.operator.dhcp;

import static io.fairlead.operator.MockOperator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.kube.readers.Services;
import io.fairlead.operator.MockCluster;
import io.fairlead.operator.MockOperator;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DhcpLeaseReconcilerTest {
    private final MockOperator operator = new MockOperator();

    @BeforeEach
    void poolOfOneLease() {
        operator.addNode("a", "192.0.2.201");
        operator.create(
                new IPAddressPool(),
                "home",
                PoolSpec.class,
                "{conflictCheck: false, dhcp: {maxLeases: 1, clusterID: c}}");
    }

    @AfterEach
    void stop() {
        operator.close();
    }

    private Resource<Service> service(String name) {
        return operator.client.services().inNamespace("default").withName(name);
    }

    private Optional<DhcpLeaseSpec> lease(String service) {
        return Optional.ofNullable(operator.client
                        .resources(DHCPLease.class)
                        .withName("default." + service)
                        .get())
                .map(DHCPLease::getSpec);
    }

    private void awaitLease(String service) {
        eventually().until(() -> lease(service).map(DhcpLeaseSpec::node).equals(Optional.of("a")));
    }

    private DhcpLeaseSpec.Answer offer(String address) {
        operator.setStatus(
                DHCPLease.class,
                "default.web",
                "{node: a, interfaceName: eth0, state: Offered, offer: %s}".formatted(address));
        return eventually()
                .until(
                        () -> lease("web")
                                .map(DhcpLeaseSpec::verdict)
                                .filter(verdict -> verdict.address().equals(address)),
                        Optional::isPresent)
                .orElseThrow()
                .answer();
    }

    @Test
    void aLeaseIsAskedForCheckedUsedAndGivenBackAndThenMakesRoomForAnother() {
        MockCluster.addService(operator.client, "web", null);
        awaitLease("web");
        assertThat(offer("192.0.2.201")).as("the node's own address").isNotEqualTo(DhcpLeaseSpec.Answer.Take);
        assertThat(offer("192.0.2.50")).isEqualTo(DhcpLeaseSpec.Answer.Take);
        operator.setStatus(DHCPLease.class, "default.web", """
                {state: Bound, offer: null, grant: {address: 192.0.2.50, server: 192.0.2.1, serverMac: '02:00:00:00:00:09',
                  grantedAt: '2030-01-01T00:00:00Z', renewAt: '2030-01-01T04:00:00Z', rebindAt: '2030-01-01T07:00:00Z',
                  expiresAt: '2030-01-01T08:00:00Z'}}""");
        eventually()
                .untilAsserted(() -> assertThat(Services.ingress(service("web").get()))
                        .extracting(LoadBalancerIngress::getIp)
                        .containsExactly("192.0.2.50"));

        MockCluster.addService(operator.client, "second", null);
        eventually()
                .until(() -> Services.condition(service("second").get(), Names.ADDRESS_ASSIGNED)
                        .isPresent());
        service("web").delete();
        eventually().until(() -> lease("web").orElseThrow().release());
        assertThat(lease("second")).isEmpty();

        operator.setStatus(DHCPLease.class, "default.web", "{state: Released}");
        awaitLease("second");
        assertThat(lease("web")).isEmpty();
    }

    @Test
    void aLeaseThatAFinalizerKeepsIsToldToStopAsking() {
        MockCluster.addService(operator.client, "web", null);
        awaitLease("web");
        operator.client
                .resources(DHCPLease.class)
                .withName("default.web")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"finalizers\": [\"example.com/hold\"]}}");

        service("web").delete();
        eventually().until(() -> lease("web").orElseThrow().release());
    }
}
