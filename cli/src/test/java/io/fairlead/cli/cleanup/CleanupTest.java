package io.fairlead.cli.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fairlead.api.Names;
import io.fairlead.cli.Sketch;
import io.fairlead.model.annotations.ServiceClasses;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CleanupTest {
    private final KubernetesMockServer server = new KubernetesMockServer(false);

    private static Service announced(String name, String loadBalancerClass) {
        return Sketch.read("""
                metadata: {namespace: shop, name: %s, resourceVersion: "1"}
                spec: {type: LoadBalancer, loadBalancerClass: %s}
                status:
                  loadBalancer: {ingress: [{ip: 192.0.2.1}]}
                  conditions: [{type: fairlead.io/Announced, status: "True", reason: Announced}]
                """.formatted(name, loadBalancerClass), Service.class);
    }

    @Test
    void marksTheServicesOfOtherClassesAndPassesOverThoseOfAnotherProvider() throws InterruptedException {
        var classes = new ServiceClasses(List.of(Names.L2_CLASS, "example.com/box"), List.of("old"), "example.com/box");
        Lease lease = new Lease();
        lease.setMetadata(
                new ObjectMetaBuilder().withAnnotations(classes.asAnnotations()).build());
        server.init(InetAddress.getLoopbackAddress(), 0);
        list("/apis/apps/v1/deployments?fieldSelector=metadata.name%3Dfairlead-operator");
        list(
                "/apis/coordination.k8s.io/v1/namespaces/lb/leases?fieldSelector=metadata.name%3Dfairlead-operator",
                lease);
        list(
                "/api/v1/services?fieldSelector=spec.type%3DLoadBalancer",
                announced("own", Names.L2_CLASS),
                announced("taken-over", "old"),
                announced("boxed", "example.com/box"),
                announced("classless", null));

        assertThat(new Cleanup(server.createClient(), "lb").run()).endsWith("Services marked as not announced: 2.");
    }

    private void list(String path, HasMetadata... items) {
        server.expect()
                .get()
                .withPath(path)
                .andReturn(200, Map.of("items", List.of(items)))
                .always();
    }
}
