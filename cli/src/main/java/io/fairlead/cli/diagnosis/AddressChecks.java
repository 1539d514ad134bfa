package io.fairlead.cli.diagnosis;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cli.OperatorState;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a LoadBalancer Service has an address, and whether anything answers for it. */
final class AddressChecks {
    private AddressChecks() {}

    static List<Problem> run(Evidence evidence, List<Diagnosis.Address> addresses) {
        ServiceView service = evidence.service();
        if (!service.isLoadBalancer()) {
            return List.of();
        }
        List<Problem> problems = new ArrayList<>();
        service.conditions().stream()
                .filter(condition -> condition.warning() || !condition.holds())
                .forEach(condition -> problems.add(Problem.of(hopOf(condition), condition)));
        if (service.addresses().isEmpty() && Problem.noFault(problems)) {
            problems.add(whyPending(service, evidence.installation()));
        }
        service.tunnelHost().flatMap(host -> tunnelOutOfReach(host, evidence)).ifPresent(problems::add);
        if (Problem.noFault(problems)) {
            problems.addAll(RouteChecks.run(addresses.stream()
                    .filter(each -> evidence.isRouted(each.address()))
                    .toList()));
        }
        if (isTakenUp(service, evidence.installation()) && evidence.installation().operator() == OperatorState.Stopped) {
            problems.add(Problem.warning(Hop.Installation, "OperatorStopped", InstallationChecks.OPERATOR_STOPPED));
        }
        for (Installation.Claim claim : evidence.installation().claimsOf(service)) {
            if (claim.announce()) {
                if (claim.routes() == null) {
                    outsideSubnets(claim, evidence.installation()).ifPresent(problems::add);
                }
                if (problems.stream().noneMatch(said -> said.reason().equals(Reason.NodeUnfit.name()))) {
                    unfitHolder(claim, evidence.installation()).ifPresent(problems::add);
                }
                if (problems.stream().noneMatch(said -> said.reason().equals(Reason.SpeakerSilent.name()))) {
                    silentHolder(claim, evidence).ifPresent(problems::add);
                }
            }
        }
        return problems;
    }

    /** By the operator. A Service that waits for a lease has its condition, and no claim yet. */
    private static boolean isTakenUp(ServiceView service, Installation installation) {
        return !installation.claimsOf(service).isEmpty()
                || (service.condition(Names.ADDRESS_ASSIGNED).isPresent()
                        && service.tunnelHost().isEmpty());
    }

    private static Optional<Problem> tunnelOutOfReach(String host, Evidence evidence) {
        if (evidence.asker().tunnelGone()) {
            return Optional.of(
                    Problem.fault(
                            Hop.Address,
                            "TunnelStopped",
                            "The tunnel that published this address no longer listens on it. Start \"fairlead tunnel\" again."));
        }
        return evidence.service().addresses().stream()
                .flatMap(address -> Ip.tryParse(address).stream())
                .filter(address -> address.toInetAddress().isLoopbackAddress()
                        && !host.equals(evidence.asker().name()))
                .findFirst()
                .map(address -> Problem.warning(
                        Hop.Address,
                        "TunnelElsewhere",
                        "%s works only on %s, whose tunnel published it. Run \"fairlead tunnel\" on this machine too."
                                .formatted(address, host)));
    }

    private static Hop hopOf(Finding condition) {
        return switch (condition.type()) {
            case Names.ADDRESS_ASSIGNED -> Hop.Address;
            case Names.ANNOUNCED -> Hop.Announcement;
            default -> Hop.Port;
        };
    }

    private static Problem whyPending(ServiceView service, Installation installation) {
        String wanted = service.loadBalancerClass();
        if (Names.TUNNEL_CLASS.equals(wanted)) {
            return unserved("The class %s is served only while \"fairlead tunnel\" runs. Start it.".formatted(wanted));
        }
        if (wanted != null && !wanted.equals(Names.L2_CLASS)) {
            return unserved(
                    "No controller has answered for the loadBalancerClass %s. Install the one that serves it, or re-create the Service with the class %s or with none."
                            .formatted(Text.quote(wanted), Names.L2_CLASS));
        }
        return switch (installation.operator()) {
            case Absent ->
                unserved(
                        "Nothing in this cluster gives out addresses. Install Fairlead's chart, or run \"fairlead tunnel\" on this machine.");
            case Stopped -> Problem.fault(Hop.Address, "OperatorStopped", InstallationChecks.OPERATOR_STOPPED);
            case Running, Unknown ->
                wanted == null && !isTakenUp(service, installation)
                        ? unserved(
                                "The operator has not taken up this Service. Unless it is brand new, the operator is down or leaves out Services without a class: re-create it with the loadBalancerClass %s."
                                        .formatted(Names.L2_CLASS))
                        : Problem.fault(
                                Hop.Address,
                                "Pending",
                                "The address is on its way. If it has not come in a few seconds, read the operator's log.");
        };
    }

    private static Problem unserved(String message) {
        return Problem.fault(Hop.Address, "ClassNotServed", message);
    }

    private static Optional<Problem> outsideSubnets(Installation.Claim claim, Installation installation) {
        return Ip.tryParse(claim.address())
                .filter(address ->
                        links(installation).findAny().isPresent() && links(installation).noneMatch(link -> link.reaches(address)))
                .map(address -> {
                    List<String> subnets = links(installation)
                            .flatMap(link -> link.subnets().stream())
                            .filter(subnet -> subnet.address().family() == address.family() && subnet.hostBits() > 0)
                            .map(subnet -> subnet.network().toString())
                            .distinct()
                            .toList();
                    return Problem.fault(
                            Hop.Announcement,
                            "PoolOutsideSubnets",
                            "%s is outside every node's subnet (%s), so clients send its traffic to their router. Move pool %s into a node's subnet, give the router a route to the pool, or add a BGPAdvertisement."
                                    .formatted(
                                            address,
                                            subnets.isEmpty() ? "none of its family" : Text.some(subnets),
                                            claim.pool()));
                });
    }

    private static Stream<Link> links(Installation installation) {
        return installation.speakers().stream().flatMap(speaker -> speaker.links().stream());
    }

    /** A running operator knows whether the proxy's old rules still serve, and its condition tells of the fault if not. */
    private static Optional<Problem> unfitHolder(Installation.Claim claim, Installation installation) {
        return installation.speakers().stream()
                .filter(speaker ->
                        speaker.serviceProxy().hasFailed() && speaker.node().equals(claim.holder()))
                .findFirst()
                .map(speaker -> "The service proxy on %s, which holds %s, is down or unhealthy. Check kube-proxy there."
                        .formatted(speaker.node(), claim.address()))
                .map(message -> installation.operator() == OperatorState.Running
                        ? Problem.warning(Hop.Announcement, Reason.NodeUnfit.name(), message)
                        : Problem.fault(Hop.Announcement, Reason.NodeUnfit.name(), message));
    }

    private static Optional<Problem> silentHolder(Installation.Claim claim, Evidence evidence) {
        return evidence.installation().speakers().stream()
                .filter(speaker -> speaker.silent() && speaker.node().equals(claim.holder()))
                .findFirst()
                .map(speaker -> Problem.fault(
                        Hop.Announcement,
                        Reason.SpeakerSilent.name(),
                        "The speaker on %s, which holds %s, has stopped renewing its Lease. %s"
                                .formatted(speaker.node(), claim.address(), InstallationChecks.CHECK_SPEAKERS)));
    }
}
