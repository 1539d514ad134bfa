package io.fairlead.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Dialer;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.ServiceReport;
import io.fairlead.proxy.schedule.Timeouts;
import io.netty.util.LeakPresenceDetector;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An engine on loopback. After each test it checks that every place, byte and buffer was given back. */
final class Rig implements AfterEachCallback {
    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    static final String SERVICE = "shop/web";
    static final String PORT = "web";

    /** Long enough that a busy machine never looks like a dead pod. */
    private static final Duration PATIENT_CONNECT = Duration.ofSeconds(10);

    final List<String> events = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final List<Balancer> balancers = new ArrayList<>();
    Limits limits = Limits.DEFAULT;
    Dialer dialer = Dialer.DIRECT;

    Rig() {
        Timeouts usual = Timeouts.DEFAULT;
        use(new Timeouts(PATIENT_CONNECT, usual.requestHead(), usual.clientSilence(), usual.idle(), usual.udpIdle()));
    }

    static Policy policy(String... annotations) {
        Map<String, String> typed = new HashMap<>();
        for (int i = 0; i < annotations.length; i += 2) {
            typed.put("fairlead.io/" + annotations[i], annotations[i + 1]);
        }
        BalanceOptions.Reading reading = BalanceOptions.read(typed);
        assertThat(reading.problems()).isEmpty();
        return new Policy(reading.options(), List.of(), Duration.ZERO);
    }

    static BalancedService service(String name, Protocol protocol, Policy policy, Backend... pods) {
        return new BalancedService(
                name,
                policy,
                List.of(new BalancedPort(PORT, protocol, new InetSocketAddress(LOOPBACK, 0), List.of(pods))));
    }

    Balancer balancer() {
        return balancers.isEmpty() ? anotherBalancer() : balancers.getFirst();
    }

    Balancer anotherBalancer() {
        balancers.add(new Balancer(limits, 2, dialer, new PodObserver() {
            @Override
            public void unreachable(String service, Backend backend, Throwable cause) {
                events.add(backend.pod() + " on " + backend.node() + " is unreachable: " + Transport.describe(cause));
            }

            @Override
            public void reachable(String service, Backend backend) {
                events.add(backend.pod() + " is back");
            }
        }));
        return balancers.getLast();
    }

    void timeouts(Duration requestHead, Duration clientSilence, Duration idle) {
        use(new Timeouts(PATIENT_CONNECT, requestHead, clientSilence, idle, idle));
    }

    private void use(Timeouts timeouts) {
        limits = new Limits(
                limits.sharedConnections(),
                limits.reservedConnections(),
                limits.bufferBytes(),
                limits.queueLength(),
                timeouts);
    }

    InetSocketAddress serve(Protocol protocol, Backend... pods) {
        return serve(protocol, policy(), pods);
    }

    InetSocketAddress serve(Protocol protocol, Policy policy, Backend... pods) {
        assertThat(balancer().apply(List.of(service(SERVICE, protocol, policy, pods))))
                .isEmpty();
        return report().listening().get(PORT);
    }

    ServiceReport report() {
        return balancer().report().getFirst();
    }

    long rejected(Rejection why) {
        return report().rejected().get(why);
    }

    void awaitQueued(int count) {
        eventually(() -> assertThat(report().queued()).isEqualTo(count));
    }

    static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(20))
                .untilAsserted(assertion);
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    Wire connect(InetSocketAddress address) throws IOException {
        return connect(address, address.getAddress() instanceof Inet6Address ? "::1" : "127.0.0.1");
    }

    Wire connect(InetSocketAddress address, String from) throws IOException {
        return closing(new Wire(new Socket(address.getAddress(), address.getPort(), InetAddress.ofLiteral(from), 0)));
    }

    FakePod pod(String name, FakePod.Script script) throws IOException {
        return closing(new FakePod(name, new InetSocketAddress(LOOPBACK, 0), script));
    }

    /** Says its name, and echoes until the client has finished. */
    Backend greeter(String name) throws IOException {
        return pod(name, FakePod.greeting(name)).backend();
    }

    /** Answers every request with its name. */
    Backend webPod(String name) throws IOException {
        return pod(name, FakePod.answering(_ -> name)).backend();
    }

    /** Its port is bound, so that nothing else takes it, but refuses connections. */
    Backend closedPod(String name) throws IOException {
        Socket holder = closing(new Socket());
        holder.bind(new InetSocketAddress(LOOPBACK, 0));
        return new Backend(name, "node-" + name, (InetSocketAddress) holder.getLocalSocketAddress());
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        try {
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
            for (Balancer balancer : balancers) {
                eventually(() -> {
                    assertThat(balancer.bufferedBytes()).isZero();
                    assertThat(balancer.report()).allSatisfy(service -> {
                        assertThat(service.open()).isZero();
                        assertThat(service.queued()).isZero();
                        assertThat(service.pods()).allMatch(pod -> pod.active() == 0);
                    });
                });
            }
        } finally {
            balancers.forEach(Balancer::close);
        }
        LeakPresenceDetector.check();
    }
}
