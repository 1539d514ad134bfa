package io.fairlead.speaker;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** fabric8's mock API server on loopback, which can be told to fail requests. */
public final class MockApi {
    public final KubernetesClient client;
    /** How many requests have been failed. */
    public final AtomicInteger failed = new AtomicInteger();

    private volatile Predicate<String> failing = _ -> false;

    /** The server is left to end with the JVM: stopping it while watches are closing sometimes hangs. */
    public MockApi() {
        KubernetesCrudDispatcher store = new KubernetesCrudDispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                if (!failing.test(request.getMethod())) {
                    return super.dispatch(request);
                }
                failed.incrementAndGet();
                // Not 500, which the client would try again by itself.
                return new MockResponse().setResponseCode(403);
            }
        };
        KubernetesMockServer server =
                new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), store, false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = server.createClient();
    }

    /** Fails the requests whose HTTP method passes the test, from now on. */
    public void fail(Predicate<String> method) {
        failing = method;
    }
}
