package io.fairlead.cli.diagnosis;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Move;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.health.AddressFacts;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.cluster.health.BgpPath;
import io.fairlead.cluster.health.WayBackHealth;
import io.fairlead.model.addresses.Ip;
import io.fairlead.provider.nodeports.PortFacts;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Service's path and its problems. This is what {@code explain -o json} prints, so the names are public.
 *
 * @param healthy whether no fault was found
 * @param seenWorking whether, beyond that, connections were made to the pods and through each address
 * @param sharing how traffic is divided among the pods, in words
 */
public record Diagnosis(
        String service,
        String type,
        boolean healthy,
        boolean seenWorking,
        List<Address> addresses,
        List<String> clusterIPs,
        @Nullable String externalName,
        List<PortPath> ports,
        String sharing,
        List<Problem> problems) {

    /** {@code ofNode} says that it is a node's own address, which nobody announces. */
    public record Address(
            String address,
            @Nullable String pool,
            @Nullable String node,
            @Nullable String interfaceName,
            List<String> standbys,
            @Nullable String tunnel,
            List<PastMove> moves,
            List<BgpPath> paths,
            boolean ofNode) {}

    /** A {@link Move}, with its time as RFC 3339 and its cause in words. */
    public record PastMove(
            String at, @Nullable String from, @Nullable String to, String cause, String why) {
        static PastMove of(Move move) {
            return new PastMove(move.at().toString(), move.from(), move.to(), move.cause(), move.why());
        }
    }

    public record PortPath(
            String name,
            int port,
            String protocol,
            @Nullable NodePort nodePort,
            String targetPort,
            List<PodShare> pods) {
        /** A pod that is shutting down gets no traffic while another is ready, so it need not answer. */
        public List<PodShare> inUse() {
            List<PodShare> ready = pods.stream()
                    .filter(pod -> pod.state == ServicePods.State.Ready)
                    .toList();
            return ready.isEmpty() ? pods : ready;
        }

        /** Whether any of its pods took a connection from any node. */
        public boolean answers() {
            return pods.stream().anyMatch(PodShare::answers);
        }
    }

    /**
     * A port that is open on every node.
     *
     * @param needed null where another controller's load balancer may or may not use it
     */
    public record NodePort(
            int port, String chosenBy, @Nullable Boolean needed) {}

    /**
     * One pod behind one port.
     *
     * @param share of the traffic, from 0 to 1
     * @param fromNodes what came of a connection from each node
     */
    public record PodShare(
            String pod,
            String node,
            String address,
            int port,
            ServicePods.State state,
            double share,
            Map<String, ProbeStatus.Result> fromNodes) {
        boolean answers() {
            return fromNodes.containsValue(ProbeStatus.Result.Connected);
        }

        public static boolean failed(ProbeStatus.Result result) {
            return result != ProbeStatus.Result.Connected && result != ProbeStatus.Result.NotTried;
        }
    }

    public static Diagnosis of(Evidence evidence) {
        ServiceView service = evidence.service();
        TrafficShares shares = new TrafficShares(evidence);
        List<PortPath> ports = service.isAlias()
                ? List.of()
                : service.ports().stream()
                        .map(port -> path(evidence, port, shares))
                        .toList();
        Map<Ip, AddressHealth> health = new TreeMap<>();
        for (Claim claim : evidence.claims()) {
            AddressFacts facts =
                    AddressFacts.observed(claim, evidence.installation().speakers());
            health.put(claim.address(), AddressHealth.of(facts));
        }
        boolean needsRouter = service.addresses().stream().anyMatch(evidence::isRouted)
                || health.values().stream()
                        .anyMatch(each -> each.outsideSubnets().isPresent())
                || AddressChecks.waysBack(evidence, health.values()).anyMatch(WayBackHealth::mayLoseReplies);
        List<Problem> found = Stream.of(
                        AddressChecks.run(evidence, health.values()),
                        PodChecks.run(evidence, ports),
                        NetworkChecks.run(evidence, ports),
                        FamilyChecks.run(evidence, ports),
                        SpecChecks.run(evidence))
                .flatMap(List::stream)
                .distinct()
                .toList();
        List<Problem> problems = Stream.concat(
                        found.stream(), Problem.noFault(found) ? LanChecks.run(evidence).stream() : Stream.empty())
                .sorted(Problem.WORST_FIRST)
                .toList();
        return new Diagnosis(
                service.key(),
                service.type(),
                Problem.noFault(problems),
                Problem.noFault(problems) && !needsRouter && wasSeenWorking(evidence, ports),
                service.addresses().stream()
                        .map(each -> address(each, evidence, health))
                        .toList(),
                service.clusterIps(),
                service.isAlias() ? service.externalName() : null,
                ports,
                shares.describe(),
                problems);
    }

    /** Whether connections were made to the pods and through each address. Only TCP ports can be tried. */
    private static boolean wasSeenWorking(Evidence evidence, List<PortPath> ports) {
        ServiceView service = evidence.service();
        ProbeStatus probe = evidence.probe();
        if (probe == null
                || ports.stream().flatMap(port -> port.inUse().stream()).noneMatch(PodShare::answers)) {
            return false;
        }
        List<String> entered = probe.entrances().stream()
                .filter(each -> probe.resultOf(each).orElse(null) == ProbeStatus.Result.Connected)
                .map(ProbeStatus.Entrance::address)
                .toList();
        boolean ownTunnel =
                service.tunnelHost().filter(evidence.asker().name()::equals).isPresent();
        return !service.isLoadBalancer() || ownTunnel || entered.containsAll(service.addresses());
    }

    private static Address address(String address, Evidence evidence, Map<Ip, AddressHealth> health) {
        Claim claim = evidence.claimOf(address).orElse(null);
        if (claim == null) {
            String tunnel = evidence.service().tunnelHost().orElse(null);
            String pool = evidence.service().nodePool().orElse(null);
            String owner = evidence.ownerOf(address).map(NodeFacts::name).orElse(null);
            return new Address(address, pool, owner, null, List.of(), tunnel, List.of(), List.of(), pool != null);
        }
        ClaimStatus status = claim.status();
        return new Address(
                address,
                claim.spec().pool(),
                claim.holder(),
                status != null && status.node().equals(claim.holder()) ? status.interfaceName() : null,
                claim.spec().placement().announcers(status).standbys(),
                null,
                claim.spec().moveHistory().moves().stream().map(PastMove::of).toList(),
                requireNonNull(health.get(claim.address())).paths(),
                false);
    }

    private static PortPath path(Evidence evidence, ServiceView.Port port, TrafficShares shares) {
        PortFacts.Port facts = port.facts();
        String chooser = switch (facts.chooser()) {
            case USER -> "the user";
            case KUBERNETES -> "Kubernetes";
            case FAIRLEAD -> "Fairlead";
        };
        NodePort nodePort = facts.nodePort() == null
                ? null
                : new NodePort(facts.nodePort(), chooser, needsNodePorts(evidence.service()));
        return new PortPath(
                port.name(), facts.port(), facts.protocol(), nodePort, facts.targetPort(), shares.behind(port));
    }

    private static @Nullable Boolean needsNodePorts(ServiceView service) {
        if (!service.isLoadBalancer() || TrafficShares.entersByNodePorts(service)) {
            return true;
        }
        return service.condition(Names.ADDRESS_ASSIGNED).isPresent() ? Boolean.FALSE : null;
    }
}
