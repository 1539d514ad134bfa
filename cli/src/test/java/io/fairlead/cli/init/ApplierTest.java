package io.fairlead.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.operator.MockCluster;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApplierTest {
    private final KubernetesClient client = MockCluster.start();
    private final List<String> complaints = new ArrayList<>();
    private int rivalWrites;

    /** Overwrites the pool, while a rival changes it just before each of this many updates. */
    private boolean overwriteAgainst(int writes) {
        MockCluster.addPool(client, "192.0.2.1");
        Interceptor rival = new Interceptor() {
            @Override
            public void before(BasicBuilder changed, HttpRequest request, RequestTags tags) {
                if (request.method().equals("PUT") && rivalWrites < writes) {
                    IPAddressPool pool = stored();
                    pool.getMetadata().getLabels().put("rival", "write" + ++rivalWrites);
                    client.resource(pool).update();
                }
            }
        };
        IPAddressPool wanted = new IPAddressPool();
        wanted.getMetadata().setName("default");
        wanted.setSpec(PoolSpec.of(List.of("192.0.2.2")));
        try (KubernetesClient raced = new KubernetesClientBuilder()
                .withConfig(client.getConfiguration())
                .withHttpClientBuilderConsumer(builder -> builder.addOrReplaceInterceptor("rival", rival))
                .build()) {
            return new Applier(raced, true, _ -> {}, complaints::add)
                    .apply(new Draft(List.of(wanted), List.of(), List.of(), List.of()));
        }
    }

    private IPAddressPool stored() {
        return client.resources(IPAddressPool.class).withName("default").require();
    }

    @Test
    void anotherWriteInBetweenIsKeptAndFailsNothing() {
        assertThat(overwriteAgainst(2)).as("%s", complaints).isTrue();
        assertThat(stored().getSpec().addresses()).containsExactly("192.0.2.2");
        assertThat(stored().getMetadata().getLabels()).containsEntry("rival", "write2");
    }

    @Test
    void aWriterThatNeverRestsIsToldOf() {
        assertThat(overwriteAgainst(Integer.MAX_VALUE)).isFalse();
        assertThat(complaints).singleElement().asString().contains("written by someone else");
    }
}
