package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimFinalizerTest extends LabTest {
    private static void setFinalizers(Ip address, String json) {
        lab.kubectl(
                "patch",
                "addressclaims.fairlead.io/" + address,
                "--type=merge",
                "--patch={\"metadata\":{\"labels\":{\"backup\":\"daily\"},\"finalizers\":" + json + "}}");
    }

    @Test
    void anAddressPassesToTheNextServiceWhileAFinalizerKeepsItsClaim() {
        create(Manifests.uncheckedPool("lan", "198.18.1.1-198.18.1.2"));
        create(annotated("first", Names.ADDRESSES, "198.18.1.1"));
        Ip address = cluster.awaitAnnounced("first");
        setFinalizers(address, "[\"example.com/hold\"]");
        try {
            patchService("first", "{'metadata':{'annotations':{'%s':'198.18.1.2'}}}".formatted(Names.ADDRESSES));
            Cluster.eventually().until(() -> cluster.claim(address).isMarkedForDeletion());
            assertThat(cluster.claim(address).getSpec().placement().holder()).isNull();

            assertThat(serve(Manifests.service("web"), lab.node("node1"))).isEqualTo(address);
            assertThat(cluster.claim(address).getFinalizers()).containsExactly("example.com/hold");
            assertThat(cluster.claim(address).getMetadata().getLabels()).containsKey("backup");
        } finally {
            setFinalizers(address, "null");
        }
        Cluster.eventually()
                .ignoreExceptions()
                .until(() -> !cluster.claim(address).isMarkedForDeletion());
        cluster.awaitAnnounced("web");
        assertThat(cluster.addresses("web")).isEqualTo(List.of(address));
    }
}
