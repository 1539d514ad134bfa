package io.fairlead.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.AddressClaim;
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
}
