package io.fairlead.operator.shadow;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.cluster.facts.Backends.Way;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.health.AddressFacts;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.text.Text;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.shadow.ShadowPhase.Step;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves Services into and out of the balancer, by the steps of {@link ShadowPhase}.
 *
 * <p>A Service whose pods believe a PROXY header is guarded: it never goes back to kube-proxy. Its shadow has the address
 * from the start, and refuses connections for as long as no balancer serves it.
 */
public final class ShadowReconciler {
    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final String PROXY_MODE = "Proxy";

    /**
     * A Service that asks for the balancer or has had it, with what allocation gave it.
     *
     * @param owners the nodes whose own addresses it has
     */
    private record Origin(
            Service service,
            BalanceOptions.Reading reading,
            List<Claim> claims,
            List<String> owners,
            List<LoadBalancerIngress> addresses) {
        String key() {
            return Services.key(service);
        }

        boolean isProxied() {
            return Services.ingress(service).stream().anyMatch(each -> PROXY_MODE.equals(each.getIpMode()));
        }

        boolean hasSctp() {
            return service.getSpec().getPorts().stream()
                    .anyMatch(port -> Services.protocol(port).equals("SCTP"));
        }
    }

    private final ShadowCache shadows;
    private final BalancerCache balancers;
    private final EndpointCache endpoints;
    private final Supplier<Topology> topology;
    private final LongSupplier nowMs;
    private final ShadowWriter writer;
    private final Map<String, ShadowPhase> phases = new ConcurrentHashMap<>();

    public ShadowReconciler(
            ProviderContext context,
            ShadowCache shadows,
            BalancerCache balancers,
            EndpointCache endpoints,
            Supplier<Topology> topology,
            LongSupplier nowMs) {
        this.shadows = shadows;
        this.balancers = balancers;
        this.endpoints = endpoints;
        this.topology = topology;
        this.nowMs = nowMs;
        writer = new ShadowWriter(context.client(), context.namespace(), shadows);
    }

    /** Deletes the shadow of a Service that is gone, or no longer Fairlead's. */
    public void delete(String origin) {
        writer.delete(origin);
        phases.remove(origin);
    }

    /** Adds the balancer's part to what allocation decided. */
    public Outcome reconcile(Service service, List<Claim> claims, List<String> owners, Outcome allocated) {
        BalanceOptions.Reading reading =
                BalanceOptions.read(service.getMetadata().getAnnotations());
        String key = Services.key(service);
        if (!reading.wanted()
                && reading.problems().isEmpty()
                && shadows.of(key).isEmpty()
                && Services.condition(service, Names.BALANCED).isEmpty()) {
            return allocated;
        }
        List<LoadBalancerIngress> ingress = requireNonNull(allocated.status()).getIngress();
        List<LoadBalancerIngress> addresses =
                ingress.stream().filter(each -> each.getIp() != null).toList();
        boolean guarded = Services.expectsProxyHeader(service);
        if (Services.nodePool(service).isPresent()) {
            writer.narrowBeforeNewPorts(service, addresses);
        }
        TrafficPath path = advance(new Origin(service, reading, claims, owners, addresses), guarded);
        if (path.throughBalancer() || (guarded && !addresses.isEmpty())) {
            ingress = addresses.stream()
                    .map(each -> each.edit().withIpMode(PROXY_MODE).build())
                    .toList();
        }
        return new Outcome(
                new LoadBalancerStatus(ingress),
                addresses.isEmpty()
                        ? allocated.findings()
                        : Stream.concat(allocated.findings().stream(), Stream.ofNullable(path.finding()))
                                .toList(),
                guarded ? closing(allocated.nodePorts()) : allocated.nodePorts(),
                Stream.of(allocated.retryAfter(), path.reviewIn())
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }

    /** Returns a policy that releases the NodePorts, since they lead past the balancer. */
    private static NodePortPolicy closing(@Nullable NodePortPolicy ofPool) {
        return new NodePortPolicy(NodePortPolicy.Policy.Release, ofPool == null ? null : ofPool.range());
    }

    private TrafficPath advance(Origin origin, boolean guarded) {
        ShadowPhase phase = phases.getOrDefault(origin.key(), new ShadowPhase.Idle());
        boolean carried = shadows.wayOf(origin.key()) != Way.DIRECT;
        Step step = guarded
                ? guardedStep(origin, phase)
                : phase.handingBack(plainStep(origin, phase), carried, nowMs.getAsLong());
        phases.compute(origin.key(), (_, _) -> step.phase() instanceof ShadowPhase.Idle ? null : step.phase());
        return step.path();
    }

    private Step plainStep(Origin origin, ShadowPhase phase) {
        String key = origin.key();
        if (!origin.reading.wanted() || origin.hasSctp()) {
            TrafficPath path =
                    origin.reading.wanted() ? TrafficPath.withSctp(false) : TrafficPath.unwanted(origin.reading);
            boolean inUse = shadows.wayOf(key) != Way.DIRECT;
            return shadows.of(key)
                    .filter(_ -> !origin.isProxied())
                    .map(shadow -> take(phase.retire(path, inUse, nowMs.getAsLong()), origin, shadow))
                    .orElseGet(() -> idle(path));
        }
        Service shadow;
        try {
            shadow = writer.ensure(origin.service, origin.reading.options());
        } catch (KubernetesClientException | IllegalStateException failure) {
            if (shadows.of(key).isPresent() && shadows.wayOf(key) != Way.REFUSED) {
                throw failure;
            }
            if (!origin.isProxied()) {
                writer.delete(key);
            }
            return idle(TrafficPath.unavailable(false, cannotWrite(failure), RETRY));
        }
        return serve(origin, shadow, phase);
    }

    /** No failure may keep the origin from letting go of its addresses. */
    private Step guardedStep(Origin origin, ShadowPhase phase) {
        if (origin.reading.options().proxyProtocol() == BalanceOptions.ProxyProtocol.NONE) {
            Map<String, String> typed = origin.service.getMetadata().getAnnotations();
            return close(origin, TrafficPath.unknownHeader(typed.getOrDefault(BalanceOptions.PROXY_PROTOCOL, "")));
        }
        if (origin.hasSctp()) {
            return close(origin, TrafficPath.withSctp(true));
        }
        try {
            return serve(origin, writer.ensure(origin.service, origin.reading.options()), phase);
        } catch (KubernetesClientException | IllegalStateException failure) {
            Optional<Service> carrier =
                    shadows.of(origin.key()).filter(shadow -> ShadowCache.wayThrough(shadow) == Way.BALANCED);
            boolean sendsHeader = carrier.filter(Services::expectsProxyHeader).isPresent();
            // A shadow that already leads to the header is safe as it is, and closing it would break connections.
            if (origin.isProxied() && sendsHeader) {
                throw failure;
            }
            TrafficPath refused = TrafficPath.unavailable(true, cannotWrite(failure), RETRY);
            return failure instanceof IllegalStateException || (carrier.isPresent() && !sendsHeader)
                    ? close(origin, refused)
                    : idle(refused);
        }
    }

    /** Has connections refused. If even that shadow cannot be written, kube-proxy has no rule, and clients get no answer. */
    private Step close(Origin origin, TrafficPath path) {
        try {
            writer.refuse(writer.ensureClosed(origin.service), origin.addresses);
            return idle(path);
        } catch (KubernetesClientException failure) {
            return idle(path.saying(cannotWrite(failure)).reviewedIn(RETRY));
        }
    }

    private static Step idle(TrafficPath path) {
        return new Step(new ShadowPhase.Idle(), path, ShadowPhase.Write.NOTHING);
    }

    private static String cannotWrite(RuntimeException failure) {
        return "The shadow Service cannot be written: " + Text.cause(failure) + ".";
    }

    private Step serve(Origin origin, Service shadow, ShadowPhase phase) {
        boolean guarded = Services.expectsProxyHeader(origin.service);
        Way way = shadows.wayOf(origin.key());
        var facts = new TrafficPath.Facts(
                origin.reading,
                guarded,
                way == Way.BALANCED || (way == Way.DIRECT && origin.isProxied() && !guarded),
                shadows.age(origin.key()),
                holders(origin),
                origin.claims.isEmpty() && origin.owners.isEmpty()
                        ? Set.of()
                        : Endpoints.nodes(
                                endpoints.of(Services.key(shadow)),
                                Ip.parse(origin.addresses.getFirst().getIp()).family()),
                balancers.confirmations(shadow));
        boolean soleOwner = ShadowWriter.carries(shadow, origin.addresses)
                && !Services.conditions(shadow).isEmpty();
        return take(phase.serve(facts, origin.isProxied(), soleOwner, nowMs.getAsLong()), origin, shadow);
    }

    private Step take(Step step, Origin origin, Service shadow) {
        switch (step.write()) {
            case NOTHING -> {}
            case GIVE_ADDRESSES -> writer.setAddresses(shadow, origin.addresses);
            case MARK_SOLE_OWNER -> writer.markSoleOwner(writer.setAddresses(shadow, origin.addresses));
            case REFUSE -> writer.refuse(shadow, origin.addresses);
            case TAKE_ADDRESSES -> writer.setAddresses(shadow, List.of());
            case DELETE -> writer.delete(origin.key());
        }
        return step;
    }

    /** Under ECMP every node that advertises an address counts as its holder. */
    private Set<String> holders(Origin origin) {
        Set<String> holders = new HashSet<>(origin.owners);
        for (Claim claim : origin.claims) {
            Stream.ofNullable(claim.spec().placement().holder()).forEach(holders::add);
            if (claim.spreads()) {
                AddressFacts facts = AddressFacts.observed(claim, topology.get().nodes());
                AddressHealth.of(facts).advertisers().forEach(holders::add);
            }
        }
        return holders;
    }
}
