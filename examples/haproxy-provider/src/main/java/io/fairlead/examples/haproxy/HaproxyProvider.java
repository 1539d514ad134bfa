package io.fairlead.examples.haproxy;

import io.fabric8.kubernetes.api.model.LoadBalancerIngressBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Serves the class fairlead.io/haproxy. All state is in files on HAProxy's host, so either side can restart. */
public final class HaproxyProvider implements LoadBalancerProvider {
    private static final int AGENT_PORT = 7490;
    private static final Duration TURN = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(5);

    /** How soon a Service says that HAProxy has gone, and a file that was lost is put back. */
    private static final Duration RECHECK = Duration.ofMinutes(1);

    /** All providers share the operator's few threads, and the agent makes one change at a time. */
    private final Semaphore turns = new Semaphore(2);

    private final List<Address> addresses;
    private final Agent agent;

    /** A wrong setting throws here, which stops a new operator before it replaces one that works. */
    public HaproxyProvider() {
        this(System.getenv());
    }

    HaproxyProvider(Map<String, String> settings) {
        addresses = addresses(settings.getOrDefault("HAPROXY_ADDRESSES", ""));
        agent = new Agent(
                agentAt(settings.getOrDefault(
                        "HAPROXY_AGENT", addresses.getFirst().withPort(AGENT_PORT))),
                Credentials.read(Path.of(settings.getOrDefault("HAPROXY_CREDENTIALS", "/providers/haproxy/secret"))));
    }

    private static List<Address> addresses(String typed) {
        String[] entries = typed.strip().split("[,\\s]+", -1);
        List<Address> addresses = Stream.of(entries)
                .flatMap(each -> Address.parse(each).stream())
                .filter(each -> !each.text().matches("[0.:]+"))
                .toList();
        if (addresses.stream().map(Address::family).distinct().count() != entries.length) {
            throw new IllegalArgumentException(
                    "HAPROXY_ADDRESSES must be the address that clients connect to, or one of each family, not \"%s\"."
                            .formatted(typed));
        }
        return addresses;
    }

    private static URI agentAt(String typed) {
        // A URI has a port only if it can read both that and the host.
        URI where = URI.create("tls://" + typed.strip());
        if (where.getPort() < 1 || where.getPort() > 65535) {
            throw new IllegalArgumentException(
                    "HAPROXY_AGENT must be a host and a port, as in 192.168.1.5:7490, not \"%s\".".formatted(typed));
        }
        return where;
    }

    @Override
    public String loadBalancerClass() {
        return "fairlead.io/haproxy";
    }

    /** People read it in HAProxy's log. Neither part can have a dot, and the finalizer keeps namesakes apart. */
    @Override
    public String name(Service service) {
        String name = service.getMetadata().getNamespace() + "."
                + service.getMetadata().getName();
        if (!name.matches("[a-z0-9-]+\\.[a-z0-9-]+")) {
            throw new IllegalArgumentException("The Service's name is not one that Kubernetes allows.");
        }
        return name;
    }

    @Override
    public Optional<LoadBalancerStatus> get(Service service) {
        return require("get", service) == Agent.Code.OK ? Optional.of(status(service)) : Optional.empty();
    }

    @Override
    public Outcome ensure(Service service, List<Node> nodes) {
        if (!turns.tryAcquire()) {
            return Outcome.later(TURN);
        }
        try {
            return configure(service, nodes);
        } finally {
            turns.release();
        }
    }

    private Outcome configure(Service service, List<Node> nodes) {
        Frontends frontends = Frontends.of(name(service), service, nodes, addresses);
        Frontends.Refusal refusal = frontends.refusal().orElse(null);
        // A new Service is served whole or not at all. One that has its address keeps the ports that can still work.
        boolean remove = refusal != null && (frontends.config().isEmpty() || !hasAddress(service));
        Agent.Answer answer = agent.ask(
                remove ? "delete " + name(service) + "\n" : "put " + name(service) + "\n" + frontends.config() + ".\n");
        if (answer.code() != Agent.Code.OK) {
            String reason = switch (answer.code()) {
                case TAKEN -> "PortConflict";
                case UNREACHABLE -> "HaproxyUnreachable";
                case REFUSED, ABSENT, OK -> "HaproxyRefused";
            };
            return Outcome.failing(service, reason, answer.words()).retryingAfter(RETRY);
        }
        if (refusal == null) {
            return Outcome.serving(status(service), "HAProxy has a frontend for each port, as " + name(service) + ".")
                    .retryingAfter(RECHECK);
        }
        return remove
                ? Outcome.refused(refusal.reason(), refusal.message())
                : Outcome.failing(service, refusal.reason(), refusal.message()).retryingAfter(RECHECK);
    }

    @Override
    public void ensureDeleted(Service service) {
        require("delete", service);
    }

    /** Throws unless the agent has done it. The controller then keeps the finalizer, and tries again. */
    private Agent.Code require(String verb, Service service) {
        Agent.Answer answer = agent.ask(verb + " " + name(service) + "\n");
        if (answer.code() != Agent.Code.OK && answer.code() != Agent.Code.ABSENT) {
            throw new IllegalStateException(answer.words());
        }
        return answer.code();
    }

    private static boolean hasAddress(Service service) {
        return service.getStatus() != null
                && service.getStatus().getLoadBalancer() != null
                && !service.getStatus().getLoadBalancer().getIngress().isEmpty();
    }

    /** Without the mode Proxy, kube-proxy would take the address for the nodes' own, and pods would pass HAProxy by. */
    private LoadBalancerStatus status(Service service) {
        return new LoadBalancerStatus(Frontends.addresses(service, addresses).stream()
                .map(address -> new LoadBalancerIngressBuilder()
                        .withIp(address.text())
                        .withIpMode("Proxy")
                        .build())
                .toList());
    }

    @Override
    public boolean needsNodePorts(Service service) {
        return true;
    }

    @Override
    public boolean holdsOutsideResources() {
        return true;
    }
}
