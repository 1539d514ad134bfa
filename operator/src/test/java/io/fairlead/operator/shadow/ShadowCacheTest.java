package io.fairlead.operator.shadow;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.operator.endpoints.EndpointCache;
import org.junit.jupiter.api.Test;

class ShadowCacheTest {
    private static final String ORIGIN = "shop/web";

    private final ShadowCache shadows = new ShadowCache("own", new EndpointCache(), () -> 0);

    private static Service shadow(String namespace, String uid, int version) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName("shadow-web")
                .withUid(uid)
                .withResourceVersion(Integer.toString(version))
                .addToAnnotations(Shadow.ORIGIN, ORIGIN)
                .endMetadata()
                .withNewSpec()
                .withLoadBalancerClass(Shadow.CLASS)
                .endSpec()
                .build();
    }

    @Test
    void theAnswerToAWriteDoesNotBringBackAShadowThatHasGone() {
        shadows.changed(shadow("own", "a", 1));
        shadows.deleted(shadow("own", "a", 2));
        shadows.changed(shadow("own", "a", 2));

        assertThat(shadows.all()).isEmpty();
    }

    @Test
    void lateNewsUndoesNoLaterWrite() {
        shadows.changed(shadow("own", "new", 5));
        shadows.changed(shadow("own", "old", 2));
        shadows.deleted(shadow("own", "old", 2));

        assertThat(shadows.of(ORIGIN)).contains(shadow("own", "new", 5));
    }

    @Test
    void aServiceInAnotherNamespaceIsNoShadow() {
        assertThat(shadows.changed(shadow("tenant", "a", 1))).isEmpty();
        assertThat(shadows.of(ORIGIN)).isEmpty();
    }
}
