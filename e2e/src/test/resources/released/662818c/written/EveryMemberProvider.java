package com.example;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.LoadBalancerStatusBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.operator.provider.ClusterObserver;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import io.prometheus.metrics.core.metrics.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Uses all that a provider is handed. A Service's name says which part. It is compiled against the release. */
public final class EveryMemberProvider implements LoadBalancerProvider {
    private static final LoadBalancerStatus STATUS = new LoadBalancerStatusBuilder()
            .addNewIngress()
            .withHostname("every.example.com")
            .endIngress()
            .build();

    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final Set<String> heard = ConcurrentHashMap.newKeySet();
    private ProviderContext context;
    private EventRecorder ownEvents;
    private Counter calls;

    @Override
    public String loadBalancerClass() {
        return "example.com/every-member";
    }

    @Override
    public void start(ProviderContext lent) {
        LoadBalancerProvider.super.start(lent);
        context = new ProviderContext(
                lent.client(), lent.namespace(), lent.servesClassless(), lent.events(), lent.metrics(), lent.resync());
        ownEvents = new EventRecorder(context.client(), "every-member");
        calls = Counter.builder().name("example_ensure_calls_total").register(context.metrics());
    }

    @Override
    public ClusterObserver clusterObserver() {
        return new ClusterObserver() {
            @Override
            public void serviceChanged(Service service) {
                heard.add(service.getMetadata().getName());
            }

            @Override
            public void serviceDeleted(Service service) {
                ClusterObserver.NONE.serviceDeleted(service);
            }

            @Override
            public void nodeChanged(Node node) {
                heard.add(node.getMetadata().getName());
            }

            @Override
            public void nodeDeleted(Node node) {
                ClusterObserver.NONE.nodeDeleted(node);
            }

            @Override
            public void caughtUp() {
                heard.add("everything");
            }
        };
    }

    @Override
    public Outcome ensure(Service service, List<Node> nodes) {
        calls.inc();
        String name = service.getMetadata().getName();
        boolean first = seen.add(name);
        // The first answer to these two writes nothing, so only what it asks for can bring a second call.
        if (first && name.equals("retried")) {
            return Outcome.implementedElsewhere().retryingAfter(Duration.ofMillis(200));
        }
        if (first && name.equals("resynced")) {
            context.resync().accept("default/resynced");
            return Outcome.implementedElsewhere();
        }
        return switch (name) {
            case "refused" -> Outcome.refused("NoQuota", "Ask for more.");
            case "detailed" ->
                heard.containsAll(List.of("detailed", "node1", "everything"))
                        ? detailed(service, nodes)
                        : Outcome.refused("Unheard", "The observer heard only of " + heard + ".");
            default -> Outcome.serving(STATUS, "Served " + name + ".");
        };
    }

    private Outcome detailed(Service service, List<Node> nodes) {
        Reason reason = Reason.valueOf("AssignedOutsidePools");
        Finding made = Finding.of(Names.ADDRESS_ASSIGNED, reason, "holds=" + reason.holds() + " warns=" + reason.warns());
        Finding copy = new Finding(
                made.type(), made.holds(), made.reason(), made.message() + " status=" + made.status(), made.warning());
        context.events().record(service, Finding.of(Names.ANNOUNCED, Reason.AnnouncementOff, "From a finding."));
        context.events()
                .record(
                        service,
                        false,
                        "Lent",
                        "namespace=%s classless=%s nodes=%d listed=%d"
                                .formatted(
                                        context.namespace(),
                                        context.servesClassless(),
                                        nodes.size(),
                                        context.client().nodes().list().getItems().size()));
        ownEvents.record(
                service,
                true,
                "OwnRecorder",
                "renewal=" + EventRecorder.RENEWAL.isPositive() + " reasons=" + List.of(Reason.values()).contains(reason));

        NodePortPolicy release = new NodePortPolicy(NodePortPolicy.Policy.valueOf("Release"), null);
        Outcome outcome = Outcome.of(STATUS, List.of(copy))
                .withNodePorts(new NodePortPolicy(
                        NodePortPolicy.Policy.values()[release.policy().ordinal()], release.range()));
        return new Outcome(outcome.status(), outcome.findings(), outcome.nodePorts(), outcome.retryAfter());
    }

    @Override
    public Optional<LoadBalancerStatus> get(Service service) {
        return Optional.empty();
    }

    @Override
    public String name(Service service) {
        return LoadBalancerProvider.super.name(service);
    }

    @Override
    public boolean update(Service service, List<Node> nodes) {
        return LoadBalancerProvider.super.update(service, nodes);
    }

    @Override
    public void ensureDeleted(Service service) {}

    @Override
    public boolean needsNodePorts(Service service) {
        return false;
    }

    @Override
    public boolean holdsOutsideResources() {
        return false;
    }

    @Override
    public void close() {
        ownEvents.close();
        LoadBalancerProvider.super.close();
        System.out.println("EveryMemberProvider is closed");
    }
}
