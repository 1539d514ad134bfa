package io.fairlead.operator.shadow;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.health.RouteAnnouncement;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.text.Text;
import io.fairlead.operator.ClusterCache;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves Services into and out of the balancer. The new way always opens before the old one closes: for a moment the
 * address is on both the Service and its shadow, and kube-proxy may take either. Cilium refuses the second of the
 * two, and looks at it again only when it changes, so the one that gains is written once more after the other has let go.
 *
 * <p>A Service whose pods believe a PROXY header is guarded: it never goes back to kube-proxy. Its shadow has the address
 * from the start, and refuses connections for as long as no balancer serves it.
 */
public final class ShadowReconciler {
    /** For every kube-proxy to stop using a shadow, before the balancers close its ports. */
    private static final Duration RETIREMENT = Duration.ofSeconds(5);

    /** Longer than Cilium gathers changes into one batch. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final String PROXY_MODE = "Proxy";

    private final ClusterCache cluster;
    private final ShadowCache shadows;
    private final ShadowWriter writer;
    private final Stopwatches retiring = new Stopwatches();
    private final Stopwatches doubted = new Stopwatches();
    private final Stopwatches ready = new Stopwatches();
    private final Stopwatches originLetGo = new Stopwatches();
    private final Stopwatches shadowLetGo = new Stopwatches();

    public ShadowReconciler(ProviderContext context, ClusterCache cluster) {
        this.cluster = cluster;
        shadows = cluster.shadows;
        writer = new ShadowWriter(context, shadows);
    }

    /** One for each Service, which starts when it is first read. */
    private static final class Stopwatches {
        private final Map<String, Long> startedNanos = new ConcurrentHashMap<>();

        Duration read(String origin) {
            long started = startedNanos.computeIfAbsent(origin, _ -> System.nanoTime());
            return Duration.ofNanos(System.nanoTime() - started);
        }

        boolean runs(String origin) {
            return startedNanos.containsKey(origin);
        }

        void reset(String origin) {
            startedNanos.remove(origin);
        }
    }

    /** Deletes the shadow of a Service that is gone, or no longer Fairlead's. */
    public void deleteIfOrphaned(String origin) {
        if (cluster.ledger.service(origin).filter(ServiceFacts::served).isEmpty()) {
            writer.delete(origin);
            Stream.of(retiring, doubted, ready, originLetGo, shadowLetGo).forEach(each -> each.reset(origin));
        }
    }

    /** Adds the balancer's part to what allocation decided. */
    public Outcome reconcile(Service service, List<Claim> claims, Outcome allocated) {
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
        boolean carried = shadows.carrying(key).isPresent() || shadows.refuses(key);
        boolean guarded = Services.expectsProxyHeader(service);
        TrafficPath path = guarded
                ? guardedPath(service, reading, claims, addresses)
                : handedBack(key, carried, path(service, reading, claims, addresses));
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

    /** A NodePort leads past the balancer. */
    private static NodePortPolicy closing(@Nullable NodePortPolicy ofPool) {
        return new NodePortPolicy(NodePortPolicy.Policy.Release, ofPool == null ? null : ofPool.range());
    }

    /** The condition's message changes when this is over, which is the second write to the origin. */
    private TrafficPath handedBack(String origin, boolean carried, TrafficPath path) {
        if (carried) {
            shadowLetGo.reset(origin);
        }
        if (!path.throughBalancer()
                && (carried || shadowLetGo.runs(origin))
                && shadowLetGo.read(origin).compareTo(SETTLING) < 0) {
            return path.saying("The balancer is handing the traffic back.").reviewedIn(SETTLING);
        }
        shadowLetGo.reset(origin);
        return path;
    }

    private static boolean isProxied(Service service) {
        return Services.ingress(service).stream().anyMatch(each -> PROXY_MODE.equals(each.getIpMode()));
    }

    private static boolean hasSctp(Service service) {
        return service.getSpec().getPorts().stream()
                .anyMatch(port -> Services.protocol(port).equals("SCTP"));
    }

    private static String cannotWrite(RuntimeException failure) {
        return "The shadow Service cannot be written: " + Text.cause(failure) + ".";
    }

    private TrafficPath path(
            Service service, BalanceOptions.Reading reading, List<Claim> claims, List<LoadBalancerIngress> addresses) {
        String key = Services.key(service);
        if (!reading.wanted() || hasSctp(service)) {
            TrafficPath path =
                    reading.wanted() ? TrafficPath.unsupported(false, "SCTP") : TrafficPath.unwanted(reading);
            return isProxied(service) || retire(key) ? path : path.reviewedIn(RETIREMENT);
        }
        retiring.reset(key);
        Service shadow;
        try {
            shadow = writer.ensure(service, reading.options());
        } catch (KubernetesClientException | IllegalStateException failure) {
            if (shadows.of(key).isPresent() && !shadows.refuses(key)) {
                throw failure;
            }
            if (!isProxied(service)) {
                writer.delete(key);
            }
            return TrafficPath.unavailable(false, cannotWrite(failure), RETRY);
        }
        return pathThrough(shadow, service, reading, claims, addresses);
    }

    /** No failure may keep the origin from letting go of its addresses. */
    private TrafficPath guardedPath(
            Service service, BalanceOptions.Reading reading, List<Claim> claims, List<LoadBalancerIngress> addresses) {
        String key = Services.key(service);
        retiring.reset(key);
        shadowLetGo.reset(key);
        if (reading.options().proxyProtocol() == BalanceOptions.ProxyProtocol.NONE) {
            String typed = service.getMetadata().getAnnotations().getOrDefault(BalanceOptions.PROXY_PROTOCOL, "");
            return closed(service, addresses, TrafficPath.unknownHeader(typed));
        }
        if (hasSctp(service)) {
            return closed(service, addresses, TrafficPath.unsupported(true, "SCTP"));
        }
        try {
            return pathThrough(writer.ensure(service, reading.options()), service, reading, claims, addresses);
        } catch (KubernetesClientException | IllegalStateException failure) {
            // A shadow that already leads to the header is safe as it is, and closing it would break connections.
            if (isProxied(service)
                    && shadows.carrying(key)
                            .filter(Services::expectsProxyHeader)
                            .isPresent()) {
                throw failure;
            }
            TrafficPath refused = TrafficPath.unavailable(true, cannotWrite(failure), RETRY);
            boolean leadsPastTheHeader = shadows.carrying(key)
                    .filter(shadow -> !Services.expectsProxyHeader(shadow))
                    .isPresent();
            return failure instanceof IllegalStateException || leadsPastTheHeader
                    ? closed(service, addresses, refused)
                    : refused;
        }
    }

    /** If even this shadow cannot be written, kube-proxy has no rule for the addresses, and clients get no answer. */
    private TrafficPath closed(Service service, List<LoadBalancerIngress> addresses, TrafficPath path) {
        try {
            writer.refuse(writer.ensureClosed(service), addresses);
            return path;
        } catch (KubernetesClientException failure) {
            return path.saying(cannotWrite(failure)).reviewedIn(RETRY);
        }
    }

    private TrafficPath pathThrough(
            Service shadow,
            Service service,
            BalanceOptions.Reading reading,
            List<Claim> claims,
            List<LoadBalancerIngress> addresses) {
        String key = Services.key(service);
        boolean guarded = Services.expectsProxyHeader(service);
        boolean proxied = isProxied(service);
        boolean switched = shadows.carrying(key).isPresent() || (proxied && !guarded && !shadows.refuses(key));
        Set<String> balancerNodes = balancerNodes(shadow, claims);
        var facts = new TrafficPath.Facts(
                reading,
                guarded,
                switched,
                shadows.age(key),
                holders(claims),
                balancerNodes,
                cluster.balancers.confirmations(shadow),
                Duration.ZERO,
                ready.read(key));
        if (switched || balancerNodes.isEmpty()) {
            ready.reset(key);
        }
        if (facts.doubters().isEmpty()) {
            doubted.reset(key);
        }
        TrafficPath path = TrafficPath.of(facts.doubters().isEmpty() ? facts : facts.doubtedFor(doubted.read(key)));
        if (path.throughBalancer()) {
            Service carrier = writer.setAddresses(shadow, addresses);
            return proxied && !takeOver(key, carrier) ? path.reviewedIn(SETTLING) : path;
        }
        if (guarded) {
            writer.refuse(shadow, addresses);
        } else if (!proxied) {
            writer.setAddresses(shadow, List.of());
        }
        return path;
    }

    /** Returns whether the shadow has had its second write. */
    private boolean takeOver(String origin, Service shadow) {
        if (Services.conditions(shadow).isEmpty()) {
            if (originLetGo.read(origin).compareTo(SETTLING) < 0) {
                return false;
            }
            writer.markSoleOwner(shadow);
        }
        originLetGo.reset(origin);
        return true;
    }

    /** Returns whether the shadow is gone. */
    private boolean retire(String origin) {
        Service shadow = shadows.of(origin).orElse(null);
        if (shadow != null) {
            writer.setAddresses(shadow, List.of());
            if (retiring.read(origin).compareTo(RETIREMENT) < 0) {
                return false;
            }
            writer.delete(origin);
        }
        retiring.reset(origin);
        return true;
    }

    /** Under ECMP every node that advertises an address counts as its holder. */
    private Set<String> holders(List<Claim> claims) {
        return claims.stream()
                .flatMap(claim -> Stream.concat(
                        Stream.ofNullable(claim.spec().placement().holder()),
                        Stream.ofNullable(claim.spec().bgp())
                                .filter(ClaimRoutes::spreads)
                                .flatMap(routes -> new RouteAnnouncement(
                                                cluster.view().topology(), claim.spec(), routes, claim.status())
                                        .nodes())))
                .collect(Collectors.toSet());
    }

    private Set<String> balancerNodes(Service shadow, List<Claim> claims) {
        return claims.isEmpty()
                ? Set.of()
                : cluster.nodesWithPods(
                        Services.key(shadow), claims.getFirst().address().family());
    }
}
