package io.fairlead.cli.explain;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.cli.diagnosis.ServicePods;
import io.fairlead.cli.diagnosis.ServiceView;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the pods that Services select. A namespace that is asked about again and again is read whole, once. */
final class PodReader {
    private static final int FEW_LOOKUPS = 5;
    private static final int MOST_NEIGHBOURS = 100;

    private record WholeNamespace(
            List<ServicePods.Pod> pods, Map<Map.Entry<String, String>, List<ServicePods.Pod>> byLabel) {
        static WholeNamespace of(List<ServicePods.Pod> pods) {
            Map<Map.Entry<String, String>, List<ServicePods.Pod>> byLabel = new HashMap<>();
            pods.forEach(pod -> pod.labels()
                    .forEach((key, value) -> byLabel.computeIfAbsent(Map.entry(key, value), _ -> new ArrayList<>())
                            .add(pod)));
            return new WholeNamespace(pods, byLabel);
        }

        /** Only the pods with the selector's rarest label are looked at. */
        List<ServicePods.Pod> selected(Map<String, String> selector) {
            return selector.entrySet().stream()
                    .map(label -> byLabel.getOrDefault(label, List.of()))
                    .min(Comparator.comparingInt(List::size))
                    .orElse(pods)
                    .stream()
                    .filter(pod -> pod.labels().entrySet().containsAll(selector.entrySet()))
                    .toList();
        }
    }

    private final JsonApi api;
    private final Map<String, Integer> lookups = new HashMap<>();
    private final Map<String, Optional<WholeNamespace>> wholeNamespaces = new HashMap<>();

    PodReader(JsonApi api) {
        this.api = api;
    }

    /** The pods are left unknown if the user may not list them. */
    ServicePods withPods(ServiceView service, List<ServicePods.Endpoint> endpoints) {
        ServicePods unknown = new ServicePods(endpoints, null, List.of());
        if (service.selector().isEmpty() || service.isAlias()) {
            return unknown;
        }
        String path = "api/v1/namespaces/" + service.namespace() + "/pods";
        if (lookups.merge(path, 1, Integer::sum) <= FEW_LOOKUPS) {
            String selector =
                    service.selector().entrySet().stream().map(Object::toString).collect(joining(","));
            return pods(api.list(path, "labelSelector", selector))
                    .map(pods -> new ServicePods(
                            endpoints,
                            pods,
                            pods.isEmpty() ? pods(api.page(path)).orElse(List.of()) : List.of()))
                    .orElse(unknown);
        }
        return wholeNamespaces
                .computeIfAbsent(path, _ -> pods(api.list(path)).map(WholeNamespace::of))
                .map(whole -> new ServicePods(
                        endpoints,
                        whole.selected(service.selector()),
                        whole.pods.subList(0, Math.min(whole.pods.size(), MOST_NEIGHBOURS))))
                .orElse(unknown);
    }

    private static Optional<List<ServicePods.Pod>> pods(Reply reply) {
        return reply.ok() ? Optional.of(reply.items().map(PodReader::pod).toList()) : Optional.empty();
    }

    private static ServicePods.Pod pod(JsonNode pod) {
        boolean ready = Json.findings(pod).anyMatch(each -> each.type().equals("Ready") && each.holds());
        String phase = pod.at("/status/phase").asText("Pending");
        String status = pod.at("/status/containerStatuses")
                .valueStream()
                .flatMap(container ->
                        Stream.ofNullable(container.at("/state/waiting/reason").textValue()))
                .findFirst()
                .orElse(phase.equals("Running") ? "running, but not ready" : phase);
        List<ServicePods.ContainerPort> ports = Stream.of("/spec/containers", "/spec/initContainers")
                .flatMap(containers -> pod.at(containers).valueStream())
                .flatMap(container -> container.path("ports").valueStream())
                .map(port -> new ServicePods.ContainerPort(
                        port.path("name").asText(),
                        port.path("containerPort").asInt(),
                        port.path("protocol").asText("TCP")))
                .toList();
        return new ServicePods.Pod(Json.name(pod), Json.map(pod.at("/metadata/labels")), ready, status, ports);
    }
}
