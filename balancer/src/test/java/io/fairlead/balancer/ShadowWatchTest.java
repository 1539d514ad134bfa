package io.fairlead.balancer;

import static io.fairlead.balancer.TestShadows.ADDRESS;
import static io.fairlead.balancer.TestShadows.LIMITED;
import static io.fairlead.balancer.TestShadows.NAMESPACE;
import static io.fairlead.balancer.TestShadows.shadow;
import static io.fairlead.balancer.TestShadows.slice;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.readers.ServiceSpecs;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The balancer's dealings with the API server. */
class ShadowWatchTest {
    private final KubernetesMockServer server = new KubernetesMockServer(
            new Context(), new MockWebServer(), new HashMap<>(), new KubernetesCrudDispatcher(), false);
    private KubernetesClient client;
    private ShadowWatch watch;

    @BeforeEach
    void start() {
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = server.createClient();
        watch = new ShadowWatch(client, () -> {});
    }

    @AfterEach
    void stop() {
        watch.close();
        client.close();
        server.destroy();
    }

    private List<String> slicesOfTheOrigin() {
        return watch.snapshot().slicesByShadow().getOrDefault("web-shadow", List.of()).stream()
                .map(slice -> slice.getMetadata().getName())
                .toList();
    }

    @Test
    void itHasReadEachOriginsPodsWhenItHasStartedAndThenFollowsThem() throws Exception {
        Service nameless = shadow("");
        nameless.getMetadata().setName("nameless");
        nameless.getMetadata().setAnnotations(Map.of());
        client.resourceList(nameless, shadow(""), slice("shop", "web", 1), slice("shop", "other", 2))
                .create();

        watch.start(NAMESPACE).get(30, SECONDS);
        assertThat(watch.snapshot().shadows())
                .extracting(ShadowSnapshot::originOf)
                .containsExactly("shop/web");
        assertThat(slicesOfTheOrigin()).containsExactly("web-1");
        assertThat(watch.snapshot().nodesByClaim()).isEmpty();

        client.resource(slice("shop", "web", 3)).create();
        client.resource(slice("shop", "web", 1)).delete();
        await().until(() -> slicesOfTheOrigin().equals(List.of("web-3")));

        client.resource(shadow("")).delete();
        await().until(() -> watch.snapshot().shadows().isEmpty());
    }

    @Test
    void aServiceWithALimitIsRankedByItsClaim() throws Exception {
        AddressClaim claim = client.getKubernetesSerialization().unmarshal("""
                metadata: {name: %1$s}
                spec: {address: %1$s, placement: {holder: node3, standbys: [node2]}}
                """.formatted(ADDRESS), AddressClaim.class);
        client.resource(claim).create();
        client.resource(shadow(LIMITED)).create();

        watch.start(NAMESPACE).get(30, SECONDS);
        assertThat(watch.snapshot().nodesByClaim()).isEqualTo(Map.of(ADDRESS, List.of("node3", "node2")));

        client.resource(shadow("")).update();
        await().until(() -> watch.snapshot().nodesByClaim().isEmpty());
    }

    @Test
    void theLeaseListsWhatIsServed() {
        var settings = new BalancerRole.Settings(NAMESPACE, "node1", "balancer-a", "pod-uid", Path.of(""));
        var lease = client.leases().inNamespace(NAMESPACE).withName(Names.BALANCER_LEASE_PREFIX + "node1");
        try (Confirmation confirmation = new Confirmation(client, settings)) {
            for (Service served : List.of(shadow(""), shadow(LIMITED))) {
                confirmation.confirm(Stream.of(served));
                await().until(lease::get, now -> lists(now, served));
            }
        }
        assertThat(lease.get().getMetadata().getOwnerReferences())
                .singleElement()
                .hasFieldOrPropertyWithValue("uid", "pod-uid");
    }

    private static boolean lists(Lease lease, Service shadow) {
        return lease != null
                && ServiceSpecs.fingerprint(shadow)
                        .equals(lease.getMetadata().getAnnotations().get(Names.SERVING));
    }
}
