package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.groupingBy;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cli.WayToPods;
import io.fairlead.cli.diagnosis.ServicePods.Endpoint;
import io.fairlead.cli.diagnosis.ServicePods.State;
import io.fairlead.model.annotations.BalanceOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each pod's part of the traffic, by the rules of whatever divides it. */
final class TrafficShares {
    private final Evidence evidence;
    private final ServiceView service;
    private final boolean byEngine;
    private final boolean refused;

    TrafficShares(Evidence evidence) {
        this.evidence = evidence;
        service = evidence.service();
        byEngine = service.tunnelHost().isPresent()
                ? !entersByNodePorts(service)
                : service.proxied() && service.condition(Names.BALANCED).isPresent();
        refused = service.proxied()
                && service.tunnelHost().isEmpty()
                && BalanceOptions.expectsProxyHeader(service.annotations())
                && service.condition(Names.BALANCED)
                        .filter(said -> !said.holds() && !said.reason().equals(Reason.BalancerUnconfirmed.name()))
                        .isPresent();
    }

    static boolean entersByNodePorts(ServiceView service) {
        return service.tunnel()
                .filter(tunnel -> tunnel.via().equals(WayToPods.NODE_PORTS.toString()))
                .isPresent();
    }

    List<Diagnosis.PodShare> behind(ServiceView.Port port) {
        List<Endpoint> all = evidence.servicePods().ofPort(service, port);
        Map<Endpoint, Double> shares = new HashMap<>();
        List<List<Endpoint>> groups = groups(all).stream()
                .map(TrafficShares::inUse)
                .filter(group -> !group.isEmpty())
                .toList();
        groups.forEach(group -> group.forEach(each -> shares.put(each, 1.0 / groups.size() / group.size())));
        boolean tcp = port.facts().protocol().equals("TCP");
        return all.stream()
                .map(each -> new Diagnosis.PodShare(
                        each.pod(),
                        each.node(),
                        each.address().toString(),
                        each.port(),
                        each.state(),
                        refused ? 0 : shares.getOrDefault(each, 0.0),
                        tcp ? evidence.tries(each) : Map.of()))
                .toList();
    }

    /** Traffic is divided evenly among the groups, and then within each. */
    private Collection<List<Endpoint>> groups(List<Endpoint> all) {
        Optional<String> holder = evidence.holder();
        if (byEngine) {
            return List.of(all.stream()
                    .filter(each -> holder.map(evidence.tries(each)::get)
                            .map(ProbeStatus.Result.Connected::equals)
                            .orElse(true))
                    .toList());
        }
        if (!staysOnItsNode() || evidence.isSpread()) {
            return List.of(all);
        }
        return all.stream()
                .filter(each -> holder.map(each.node()::equals).orElse(true))
                .collect(groupingBy(Endpoint::node))
                .values();
    }

    private boolean staysOnItsNode() {
        return service.type().equals("ClusterIP")
                ? service.traffic().internalLocal()
                : service.traffic().externalLocal();
    }

    private static List<Endpoint> inUse(List<Endpoint> group) {
        State best = group.stream().anyMatch(each -> each.state() == State.Ready) ? State.Ready : State.Terminating;
        return group.stream().filter(each -> each.state() == best).toList();
    }

    String describe() {
        if (service.isAlias()) {
            return "DNS answers with the other name; no traffic passes through the Service.";
        }
        if (service.isHeadless()) {
            return "DNS answers with the pods' addresses, and each client chooses among them.";
        }
        if (refused) {
            return "Connections to the address are refused, because the pods expect a PROXY header and no balancer sends one.";
        }
        String how = byEngine ? byEngine() : byKubeProxy();
        return service.traffic().affinity() ? how + " With sessionAffinity, each client then stays with its pod." : how;
    }

    private String byEngine() {
        BalanceOptions options = BalanceOptions.read(service.annotations()).options();
        return "Fairlead balances by %s%s, and skips pods that it cannot reach."
                .formatted(
                        options.algorithm(),
                        options.limited() ? ", at most " + options.maxConcurrency() + " at a time on each pod" : "");
    }

    private String byKubeProxy() {
        String random = "kube-proxy picks a pod at random for each connection, busy or not";
        if (staysOnItsNode() && evidence.isSpread()) {
            return random
                    + ", among those on the node where it arrives. The shares suppose that the router follows the paths' weights.";
        }
        if (staysOnItsNode()) {
            return random
                    + evidence.holder()
                            .map(node -> ", among those on " + node + ", because the traffic policy is Local.")
                            .orElse(
                                    ", among those on the node where it arrives. The shares suppose that these nodes get equal traffic.");
        }
        return service.fields().contains("trafficDistribution")
                ? random + ". The shares leave out trafficDistribution, which favours pods near the client."
                : random + ", so the shares hold only over many connections.";
    }
}
