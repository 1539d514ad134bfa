package io.fairlead.operator.baremetal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LoadBalancerIngressBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.Allocation;
import io.fairlead.operator.allocation.Claim;
import io.fairlead.operator.allocation.Governance;
import io.fairlead.operator.allocation.Request;
import io.fairlead.operator.allocation.Surroundings;
import io.fairlead.operator.placement.Announcement;
import io.fairlead.operator.placement.Subject;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Grants addresses from IPAddressPools. It needs no finalizer: a claim whose Service is gone is released. */
public final class BareMetalProvider implements LoadBalancerProvider {
    private record Running(ProviderContext context, Inventory inventory, Housekeeper housekeeper) {}

    private static final NodePortPolicy KEEP = new NodePortPolicy(NodePortPolicy.Policy.Keep, null);

    private volatile @Nullable Running running;

    @Override
    public String loadBalancerClass() {
        return Names.L2_CLASS;
    }

    @Override
    public void start(ProviderContext context) {
        Inventory inventory = new Inventory(context);
        Housekeeper housekeeper = new Housekeeper(context, inventory);
        running = new Running(context, inventory, housekeeper);
        inventory.watch(context, housekeeper.ledger, housekeeper);
        inventory.pools.registerMetrics(housekeeper.ledger);
        housekeeper.start();
    }

    private Running running() {
        return requireNonNull(running, "the provider has not been started");
    }

    @Override
    public Optional<LoadBalancerStatus> get(Service service) {
        List<Ip> addresses = running().housekeeper.ledger.claimsOf(Services.key(service)).stream()
                .filter(claim -> claim.member(service.getMetadata().getUid()).isPresent())
                .map(Claim::address)
                .toList();
        return addresses.isEmpty() ? Optional.empty() : Optional.of(status(addresses, service));
    }

    @Override
    public String name(Service service) {
        return Services.key(service);
    }

    @Override
    public Outcome ensure(Service service, List<Node> nodes) {
        Housekeeper housekeeper = running().housekeeper;
        Request request = Requests.request(service, running().context.servesClassless());
        housekeeper.setWaiting(request.facts().key(), true);
        Surroundings surroundings = running().inventory.surroundings(request.namespace());
        Allocation allocation = housekeeper.allocator.ensure(request, surroundings);
        housekeeper.setWaiting(request.facts().key(), !allocation.complete());

        List<Subject> subjects = allocation.claims().stream()
                .map(claim -> Governance.subject(claim, housekeeper.ledger, surroundings.pools(), request.facts()))
                .toList();
        List<Finding> findings = Stream.concat(
                        Stream.ofNullable(allocation.assigned()),
                        Announcement.of(surroundings.topology(), subjects).stream())
                .toList();
        NodePortPolicy policy = allocation.claims().stream()
                .flatMap(claim -> surroundings.pools().covering(claim.address()).stream())
                .map(pool -> requireNonNullElse(pool.spec().nodePorts(), KEEP))
                .findFirst()
                .orElse(null);
        Outcome outcome =
                Outcome.of(status(allocation.addresses(), service), findings).withNodePorts(policy);
        boolean settled = allocation.inherited().isEmpty() || surroundings.poolsSettled();
        return running()
                .inventory
                .balancing
                .apply(service, allocation.claims(), settled ? outcome : outcome.retryingAfter(PoolRegistry.SETTLING));
    }

    private static LoadBalancerStatus status(List<Ip> addresses, Service service) {
        // A Service that has nothing from Fairlead yet keeps whatever host name another balancer gave it.
        if (addresses.isEmpty() && Services.ingress(service).stream().allMatch(each -> each.getIp() == null)) {
            return new LoadBalancerStatus(Services.ingress(service));
        }
        return new LoadBalancerStatus(addresses.stream()
                .map(address -> new LoadBalancerIngressBuilder()
                        .withIp(address.toString())
                        .withIpMode("VIP")
                        .build())
                .toList());
    }

    @Override
    public void ensureDeleted(Service service) {
        running().housekeeper.allocator.releaseAll(Services.key(service));
    }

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
        Running started = running;
        if (started != null) {
            started.inventory.close();
            started.housekeeper.close();
        }
    }
}
