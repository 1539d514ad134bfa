package io.fairlead.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.net.InetAddress;
import java.util.HashMap;
import org.junit.jupiter.api.Test;

class WritesTest {
    private static Lease lease(String pod, String annotation) {
        return new LeaseBuilder()
                .withNewMetadata()
                .withNamespace("test")
                .withName("lease")
                .addToAnnotations(annotation, "")
                .addToOwnerReferences(new OwnerReference("v1", null, null, "Pod", pod, pod))
                .endMetadata()
                .build();
    }

    @Test
    void aRenewalReplacesWhatIsFairleadsAndKeepsTheRest() {
        KubernetesMockServer server = new KubernetesMockServer(
                new Context(), new MockWebServer(), new HashMap<>(), new KubernetesCrudDispatcher(), false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        KubernetesClient client = server.createClient();
        Writes.renew(client, lease("old", "fairlead.io/old"));
        var stored = client.leases().inNamespace("test").withName("lease");
        client.resource(stored.get()
                        .edit()
                        .editMetadata()
                        .addToLabels("backup", "daily")
                        .addToLabels("node.fairlead.io/old", "")
                        .addToAnnotations("notfairlead.io/note", "")
                        .addToFinalizers("example.com/hold")
                        .addToOwnerReferences(new OwnerReference("v1", null, null, "ConfigMap", "theirs", "theirs"))
                        .endMetadata()
                        .build())
                .update();

        Writes.renew(client, lease("new", "fairlead.io/new"));

        ObjectMeta renewed = stored.get().getMetadata();
        assertThat(renewed.getLabels()).containsOnlyKeys("backup");
        assertThat(renewed.getAnnotations()).containsOnlyKeys("notfairlead.io/note", "fairlead.io/new");
        assertThat(renewed.getFinalizers()).containsExactly("example.com/hold");
        assertThat(renewed.getOwnerReferences())
                .extracting(OwnerReference::getName)
                .containsExactlyInAnyOrder("theirs", "new");
    }
}
