package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.ProbeStatus.Result;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.SourceRanges;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads what came of trying each address from the LAN's side, and says what could not be tried. */
final class LanChecks {

    private LanChecks() {}

    /** For a Service in which nothing else was found that would explain a silence. */
    static List<Problem> run(Evidence evidence) {
        ServiceView service = evidence.service();
        ProbeStatus probe = evidence.probe();
        if (!service.isLoadBalancer() || probe == null || service.tunnelHost().isPresent()) {
            return List.of();
        }
        return service.addresses().stream()
                .flatMap(address ->
                        service.ports().stream().flatMap(port -> check(service, probe, address, port).stream()))
                .distinct()
                .toList();
    }

    private static Optional<Problem> check(
            ServiceView service, ProbeStatus probe, String address, ServiceView.Port port) {
        if (!port.facts().protocol().equals("TCP")) {
            return notTried("%s ports were not tried, since only their own programs know what to ask."
                    .formatted(port.facts().protocol()));
        }
        List<ProbeStatus.Entrance> tries = probe.entrances().stream()
                .filter(each -> each.address().equals(address)
                        && each.port() == port.facts().port())
                .filter(each -> probe.resultOf(each).orElse(Result.NotTried) != Result.NotTried)
                .toList();
        Set<String> working = tries.stream()
                .filter(each -> probe.resultOf(each).orElseThrow() == Result.Connected)
                .map(ProbeStatus.Entrance::holder)
                .collect(toSet());
        if (tries.isEmpty() && service.nodePool().isPresent()) {
            return notTried(
                    "Not every node's address was tried from the LAN. Only the first few are, and only from a second node in the same subnet. Try them from a client.");
        }
        if (tries.isEmpty()) {
            return notTried(
                    "%s was not tried from the LAN. That takes an address that Fairlead announces, and a speaker on a second node in the holder's subnet. Try it from a client."
                            .formatted(address));
        }
        List<Subnet> ranges = SourceRanges.parse(service.traffic().sourceRanges());
        List<ProbeStatus.Entrance> admitted = tries.stream()
                .filter(each -> !working.contains(each.holder()) && SourceRanges.admit(ranges, Ip.parse(each.source())))
                .toList();
        if (admitted.isEmpty() && !working.isEmpty()) {
            return Optional.empty();
        }
        if (admitted.isEmpty()) {
            return notTried(
                    "%s was not tried from the LAN, because loadBalancerSourceRanges leaves the nodes out. Try it from a client."
                            .formatted(address));
        }
        ProbeStatus.Entrance first = admitted.getFirst();
        List<String> senders = admitted.stream()
                .filter(each -> each.holder().equals(first.holder()))
                .map(ProbeStatus.Entrance::node)
                .toList();
        String outcome = probe.resultOf(first).orElseThrow() == Result.Refused ? "was refused" : "got no answer";
        return Optional.of(Hop.Port.fault(
                "NotForwarded",
                "Node %s %s %s, but a connection to port %d that %s sent it over the LAN %s. The hop from that node's interface to the pods is broken. On %1$s, check the firewall's FORWARD rules, IP forwarding and kube-proxy."
                        .formatted(
                                first.holder(),
                                service.nodePool().isPresent() ? "has" : "announces",
                                address,
                                first.port(),
                                Text.some(senders),
                                outcome)));
    }

    private static Optional<Problem> notTried(String message) {
        return Optional.of(Hop.Port.note("NotTriedFromLan", message));
    }
}
