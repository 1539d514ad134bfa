package io.fairlead.cli.diagnosis;

import io.fairlead.api.v1beta1.ProbeStatus.Result;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.cli.diagnosis.ServicePods.Endpoint;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds pods of a dual-stack Service that answer in its first family alone. */
final class FamilyChecks {
    private FamilyChecks() {}

    static List<Problem> run(Evidence evidence, List<Diagnosis.PortPath> ports) {
        return ports.stream().flatMap(port -> check(evidence, port).stream()).toList();
    }

    private static Optional<Problem> check(Evidence evidence, Diagnosis.PortPath port) {
        List<Endpoint> lost = evidence.servicePods().endpoints().stream()
                .filter(each -> each.portName().equals(port.name()))
                .filter(each -> port.inUse().stream()
                        .anyMatch(pod -> pod.pod().equals(each.pod()) && fallsShort(evidence.tries(each), pod)))
                .toList();
        if (lost.isEmpty()) {
            return Optional.empty();
        }
        String family = lost.getFirst().address().family().name();
        String pods = Text.some(lost.stream().map(Endpoint::pod).toList());
        return Optional.of(
                lost.stream().allMatch(each -> evidence.tries(each).get(each.node()) == Result.Refused)
                        ? Hop.TargetPort.fault(
                                "NotListening",
                                "Nothing listens for %s on port %s of %s. Have the program listen in both families, or make the Service SingleStack."
                                        .formatted(family, port.targetPort(), pods))
                        : Hop.Network.fault(
                                "PodsUnreachable",
                                "Some nodes cannot reach %s over %s. Check the network plugin's routes and the firewalls for that family."
                                        .formatted(pods, family)));
    }

    private static boolean fallsShort(Map<String, Result> tries, Diagnosis.PodShare firstFamily) {
        return tries.entrySet().stream()
                .anyMatch(attempt -> Diagnosis.PodShare.failed(attempt.getValue())
                        && firstFamily.fromNodes().get(attempt.getKey()) == Result.Connected);
    }
}
