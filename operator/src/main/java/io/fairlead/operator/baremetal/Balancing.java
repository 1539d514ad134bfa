package io.fairlead.operator.baremetal;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Names;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.text.Text;
import io.fairlead.operator.allocation.Claim;
import io.fairlead.operator.allocation.Ledger;
import io.fairlead.operator.allocation.ServiceFacts;
import io.fairlead.operator.balancing.Route;
import io.fairlead.operator.placement.Endpoints;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Moves Services into and out of the balancer. The new way always opens before the old one closes: for a moment the
 * address is on both the Service and its shadow, and kube-proxy may take either.
 */
final class Balancing implements AutoCloseable {
    /** For every kube-proxy to stop using a shadow, before the balancers close its ports. */
    private static final Duration RETIREMENT = Duration.ofSeconds(5);

    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final String PROXY_MODE = "Proxy";

    final Shadows shadows;
    final BalancerSwitch pods;
    private final EndpointRegistry endpoints;
    private final Map<String, Instant> retiring = new ConcurrentHashMap<>();
    private final WorkQueue<String> sweeper = new WorkQueue<>("delete a shadow Service", Duration.ZERO, this::sweep);
    private volatile Predicate<String> served = _ -> true;

    Balancing(ProviderContext context, EndpointRegistry endpoints) {
        this.endpoints = endpoints;
        shadows = new Shadows(context);
        pods = new BalancerSwitch(context, shadows::any);
    }

    /** Once every Service has been read. */
    void start(Ledger ledger) {
        served = origin -> ledger.service(origin).filter(ServiceFacts::served).isPresent();
        sweeper.start();
        pods.start();
    }

    /** The Service, or its shadow, has changed or gone. */
    void review(String origin) {
        if (shadows.of(origin).isPresent()) {
            sweeper.add(origin);
        }
        pods.review();
    }

    private void sweep(String origin) {
        if (!served.test(origin)) {
            shadows.delete(origin);
            retiring.remove(origin);
        }
    }

    /** Adds the balancer's part to what allocation decided. */
    Outcome apply(Service service, List<Claim> claims, Outcome allocated) {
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
        Route route = route(service, reading, claims, addresses);
        if (route.throughBalancer()) {
            ingress = addresses.stream()
                    .map(each -> each.edit().withIpMode(PROXY_MODE).build())
                    .toList();
        }
        return new Outcome(
                new LoadBalancerStatus(ingress),
                addresses.isEmpty()
                        ? allocated.findings()
                        : Stream.concat(allocated.findings().stream(), Stream.of(route.finding()))
                                .toList(),
                allocated.nodePorts(),
                Stream.of(allocated.retryAfter(), route.reviewIn())
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }

    private Route route(
            Service service, BalanceOptions.Reading reading, List<Claim> claims, List<LoadBalancerIngress> addresses) {
        String key = Services.key(service);
        boolean proxied = Services.ingress(service).stream().anyMatch(each -> PROXY_MODE.equals(each.getIpMode()));
        boolean sctp = service.getSpec().getPorts().stream()
                .anyMatch(port -> Services.protocol(port).equals("SCTP"));
        if (!reading.wanted() || sctp) {
            Route route = reading.wanted() ? Route.unsupported("SCTP") : Route.unwanted(reading);
            return proxied || retire(key) ? route : route.reviewedIn(RETIREMENT);
        }
        retiring.remove(key);
        Service shadow;
        try {
            shadow = shadows.ensure(service, reading.options());
        } catch (KubernetesClientException | IllegalStateException failure) {
            if (shadows.of(key).isPresent()) {
                throw failure;
            }
            return Route.unavailable("The shadow Service cannot be created: " + Text.cause(failure) + ".", RETRY);
        }
        Route route = Route.of(new Route.Facts(
                reading,
                proxied || shadows.carrying(key).isPresent(),
                shadows.age(key),
                holders(claims),
                balancerNodes(shadow, claims)));
        if (route.throughBalancer()) {
            shadows.setAddresses(shadow, addresses);
        } else if (!proxied) {
            shadows.setAddresses(shadow, List.of());
        }
        return route;
    }

    /** Returns whether the shadow is gone. */
    private boolean retire(String origin) {
        Service shadow = shadows.of(origin).orElse(null);
        if (shadow != null) {
            shadows.setAddresses(shadow, List.of());
            if (Instant.now()
                    .isBefore(
                            retiring.computeIfAbsent(origin, _ -> Instant.now().plus(RETIREMENT)))) {
                return false;
            }
            shadows.delete(origin);
        }
        retiring.remove(origin);
        return true;
    }

    private static Set<String> holders(List<Claim> claims) {
        return claims.stream()
                .flatMap(claim -> Stream.ofNullable(claim.spec().placement().holder()))
                .collect(Collectors.toSet());
    }

    private Set<String> balancerNodes(Service shadow, List<Claim> claims) {
        return claims.isEmpty()
                ? Set.of()
                : Endpoints.nodes(
                        endpoints.of(Services.key(shadow)),
                        claims.getFirst().address().family());
    }

    @Override
    public void close() {
        sweeper.close();
        pods.close();
    }
}
