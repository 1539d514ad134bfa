package io.fairlead.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fairlead.api.v1beta1.AddressClaim;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;

class ClustersTest {
    @Test
    void aClaimWithFieldsOfALaterReleaseIsRead() {
        try (KubernetesClient client = Clusters.connect(Config.empty())) {
            AddressClaim claim = client.getKubernetesSerialization().unmarshal("""
                    {"spec": {"address": "192.0.2.1", "later": {}, "placement": {"holder": "node1", "later": 1}}}
                    """, AddressClaim.class);
            assertThat(claim.getSpec().placement().holder()).isEqualTo("node1");
        }
    }

    @Test
    void theEventsOfAWatchedKindAreReadStraightIntoItsClass() {
        KubernetesMockServer server = new KubernetesMockServer(false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.getPort());
        try (KubernetesClient client = Clusters.connect(config);
                Watches watches = new Watches(client)) {
            watches.add(AddressClaim.class, _ -> {}, _ -> {});

            WatchEvent event = client.getKubernetesSerialization().unmarshal("""
                    {"type": "BOOKMARK", "object": {"apiVersion": "fairlead.io/v1beta1", "kind": "AddressClaim", "metadata": {}}}
                    """, WatchEvent.class);

            assertThat(event.getObject()).isInstanceOf(AddressClaim.class);
        }
    }
}
