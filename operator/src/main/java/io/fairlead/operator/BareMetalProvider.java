package io.fairlead.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.provider.ClusterObserver;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Grants addresses from IPAddressPools. It needs no finalizer: a claim whose Service is gone is released. */
public final class BareMetalProvider implements LoadBalancerProvider {
    private volatile @Nullable Reconcilers running;

    @Override
    public String loadBalancerClass() {
        return Names.L2_CLASS;
    }

    @Override
    public void start(ProviderContext context) {
        running = new Reconcilers(context);
        running().watch();
    }

    @Override
    public ClusterObserver clusterObserver() {
        return running();
    }

    private Reconcilers running() {
        return requireNonNull(running, "the provider has not been started");
    }

    @Override
    public Optional<LoadBalancerStatus> get(Service service) {
        if (Services.nodePool(service).isPresent()) {
            return Optional.of(new LoadBalancerStatus(Services.ingress(service)));
        }
        List<Ip> addresses = running().claimsOf(service).stream()
                .filter(claim -> claim.member(service.getMetadata().getUid()).isPresent())
                .map(Claim::address)
                .toList();
        return addresses.isEmpty() ? Optional.empty() : Optional.of(AddressReconciler.status(addresses, service));
    }

    @Override
    public String name(Service service) {
        return Services.key(service);
    }

    @Override
    public Outcome ensure(Service service, List<Node> nodes) {
        return running().serve(service);
    }

    @Override
    public void ensureDeleted(Service service) {
        running().release(service);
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
        Reconcilers started = running;
        if (started != null) {
            started.close();
        }
    }
}
