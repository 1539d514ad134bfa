package io.fairlead.cli.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.cli.diagnosis.ServicePods.Pod;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Whether the selector finds pods, and whether they are ready and have the target port. */
final class PodChecks {
    private PodChecks() {}

    static List<Problem> run(Evidence evidence, List<Diagnosis.PortPath> ports) {
        ServiceView service = evidence.service();
        ServicePods servicePods = evidence.servicePods();
        List<Pod> pods = servicePods.pods();
        if (service.isAlias()) {
            return List.of();
        }
        if (!service.selector().isEmpty() && pods != null && pods.isEmpty()) {
            return List.of(noMatch(service, servicePods.neighbours()));
        }
        return ports.stream()
                .flatMap(port -> Stream.concat(
                        check(service, port, requireNonNullElse(pods, List.of())).stream(),
                        noneOnHolder(evidence, port).stream()))
                .toList();
    }

    /** The operator moves such an address at once, but only while it runs. */
    private static Optional<Problem> noneOnHolder(Evidence evidence, Diagnosis.PortPath port) {
        ServiceView service = evidence.service();
        return evidence.holder()
                .filter(_ -> service.traffic().externalLocal() && !service.proxied())
                .filter(_ -> port.pods().stream().anyMatch(pod -> pod.state() != ServicePods.State.NotReady))
                .filter(_ -> port.pods().stream().allMatch(pod -> pod.share() == 0))
                .map(holder -> Hop.Pods.fault(
                        Reason.NoLocalEndpoints.name(),
                        "externalTrafficPolicy is Local, and %s, which holds the address, has no ready pod. If the address does not move in a few seconds, check the operator."
                                .formatted(holder)));
    }

    private static Problem noMatch(ServiceView service, List<Pod> neighbours) {
        Map<String, String> selector = service.selector();
        String hint = neighbours.stream()
                .filter(pod -> likeness(selector, pod) > 0)
                .max(Comparator.comparingInt(pod -> likeness(selector, pod)))
                .map(pod -> " The nearest is %s, with %s.".formatted(pod.name(), labels(pod.labels())))
                .orElse("");
        return Hop.Pods.fault(
                "SelectorMatchesNothing",
                "No pod in namespace %s has the labels %s.%s Correct the selector, or start the pods."
                        .formatted(service.namespace(), labels(selector), hint));
    }

    /** Higher for a pod that has more of the keys, and values that are nearer. */
    private static int likeness(Map<String, String> selector, Pod pod) {
        return selector.entrySet().stream()
                .mapToInt(label -> (pod.labels().containsKey(label.getKey()) ? 1 : 0)
                        + pod.labels().values().stream()
                                .mapToInt(value -> resemblance(value, label.getValue()))
                                .max()
                                .orElse(0))
                .sum();
    }

    private static int resemblance(String one, String other) {
        boolean beginsAlike = one.regionMatches(true, 0, other, 0, Math.max(1, Math.min(one.length(), other.length())));
        return Math.max(beginsAlike ? 2 : 0, 2 * (Math.min(3, other.length()) - Spelling.distance(one, other)));
    }

    private static String labels(Map<String, String> labels) {
        return new TreeMap<>(labels).entrySet().stream().map(Object::toString).collect(joining(","));
    }

    private static Optional<Problem> check(ServiceView service, Diagnosis.PortPath port, List<Pod> pods) {
        List<ServicePods.ContainerPort> declared = pods.stream()
                .flatMap(pod -> pod.ports().stream())
                .filter(each -> each.protocol().equals(port.protocol()))
                .distinct()
                .toList();
        String offer = declared.isEmpty()
                ? "Set targetPort to the port that the program listens on, and have it listen on more than localhost."
                : "The pods declare %s: set targetPort to the right one."
                        .formatted(Text.some(
                                declared.stream().map(Object::toString).toList()));
        boolean named = !port.targetPort().matches("[0-9]+");
        boolean isDeclared = declared.stream()
                .anyMatch(each -> port.targetPort().equals(named ? each.name() : String.valueOf(each.number())));
        if (named && !pods.isEmpty() && !isDeclared) {
            return Optional.of(Hop.TargetPort.fault(
                    "WrongTargetPort",
                    "No pod has a %s port named %s. %s"
                            .formatted(port.protocol(), Text.quote(port.targetPort()), offer)));
        }
        if (port.pods().stream().allMatch(pod -> pod.state() == ServicePods.State.NotReady)) {
            return Optional.of(noneReady(service, pods));
        }
        List<String> closed = port.inUse().stream()
                .filter(PodChecks::isClosed)
                .map(Diagnosis.PodShare::pod)
                .toList();
        if (!closed.isEmpty()) {
            String cause = "Nothing listens on port %s of %s. ".formatted(port.targetPort(), Text.some(closed));
            String cure =
                    "Read the pod's log, check that the program listens on more than localhost, and give it a readiness probe.";
            return Optional.of(
                    port.answers() || isDeclared
                            ? Hop.TargetPort.fault("NotListening", cause + cure)
                            : Hop.TargetPort.fault("WrongTargetPort", cause + offer));
        }
        return !port.answers() && !declared.isEmpty() && !isDeclared
                ? Optional.of(Hop.TargetPort.warning(
                        "WrongTargetPort",
                        "Port %d probably leads nowhere: no pod declares port %s. %s"
                                .formatted(port.port(), port.targetPort(), offer)))
                : Optional.empty();
    }

    /** A refusal from afar may be a firewall's, so the pod's own node has the last word. */
    static boolean isClosed(Diagnosis.PodShare pod) {
        Map<String, ProbeStatus.Result> tries = pod.fromNodes();
        return !pod.answers()
                && (tries.containsKey(pod.node())
                        ? tries.get(pod.node()) == ProbeStatus.Result.Refused
                        : tries.containsValue(ProbeStatus.Result.Refused));
    }

    private static Problem noneReady(ServiceView service, List<Pod> pods) {
        if (service.selector().isEmpty()) {
            return Hop.Pods.fault(
                    "NoEndpoints",
                    "The Service has no selector, and no EndpointSlice gives it a ready endpoint. Add a selector, or write the slice with the Service's port names.");
        }
        List<String> unready = pods.stream()
                .filter(pod -> !pod.ready())
                .map(pod -> pod.name() + " (" + pod.status() + ")")
                .toList();
        if (unready.isEmpty()) {
            return Hop.Pods.fault(
                    "NoEndpoints",
                    "No EndpointSlice lists a ready pod. Check the pods, and if they have been ready for a while, kube-controller-manager.");
        }
        return Hop.Pods.fault(
                "NoReadyPod",
                "No pod is ready: %s. See why with: kubectl describe pod -n %s %s"
                        .formatted(
                                Text.some(unready),
                                service.namespace(),
                                pods.getFirst().name()));
    }
}
