package io.fairlead.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.cli.YamlDocuments;
import io.fairlead.cli.diagnosis.Surroundings;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the cluster's workloads, kube-proxy's settings and Fairlead's own pods. */
final class SurroundingsReader {
    private final List<String> unread = new ArrayList<>();

    private SurroundingsReader() {}

    static Surroundings read(JsonApi api) {
        SurroundingsReader reader = new SurroundingsReader();
        Reply daemonSets = reader.noting("daemonsets", api.list("apis/apps/v1/daemonsets"));
        Reply deployments = reader.noting("deployments", api.list("apis/apps/v1/deployments"));
        Reply kubeProxy = reader.noting(
                "configmaps in kube-system", api.get("api/v1/namespaces/kube-system/configmaps/kube-proxy"));
        Reply pods = reader.noting(
                "pods",
                api.list(
                        "api/v1/pods",
                        "labelSelector",
                        "app.kubernetes.io/name=fairlead",
                        "fieldSelector",
                        "status.phase!=Failed,status.phase!=Succeeded"));
        return new Surroundings(
                Stream.concat(daemonSets.items(), deployments.items())
                        .filter(each -> each.at("/status/numberReady").asInt()
                                        + each.at("/status/readyReplicas").asInt()
                                > 0)
                        .flatMap(SurroundingsReader::containers)
                        .toList(),
                isLooseIpvs(kubeProxy.body().path("data").path("config.conf").asText()),
                pods.items().map(SurroundingsReader::ownPod).toList(),
                List.copyOf(reader.unread));
    }

    private Reply noting(String kind, Reply reply) {
        if (reply.forbidden()) {
            unread.add(kind);
        }
        return reply;
    }

    private static Stream<Surroundings.Container> containers(JsonNode workload) {
        return workload.at("/spec/template/spec/containers").valueStream().map(container -> {
            Map<String, String> environment = new HashMap<>();
            for (JsonNode each : container.path("env")) {
                environment.put(each.path("name").asText(), each.path("value").asText());
            }
            return new Surroundings.Container(
                    Json.key(workload), container.path("image").asText(), environment);
        });
    }

    private static Surroundings.OwnPod ownPod(JsonNode pod) {
        String buildId =
                pod.at("/metadata/annotations").path("fairlead.io/build-id").asText();
        // A service mesh may have put a container of its own first.
        String role =
                pod.at("/metadata/labels").path("app.kubernetes.io/component").asText();
        String image = pod.at("/spec/containers")
                .valueStream()
                .filter(container -> container.path("name").asText().equals(role))
                .map(container -> container.path("image").asText())
                .findFirst()
                .orElse("an unknown image");
        return new Surroundings.OwnPod(Json.name(pod), buildId.isEmpty() ? image : image + " (" + buildId + ")");
    }

    private static boolean isLooseIpvs(String settings) {
        try {
            return YamlDocuments.parse("kube-proxy's settings", settings.getBytes(UTF_8)).stream()
                    .anyMatch(config -> config.path("mode").asText().equals("ipvs")
                            && !config.at("/ipvs/strictARP").asBoolean());
        } catch (UserError malformed) {
            // kube-proxy cannot start on it either, which shows as unfit nodes.
            return false;
        }
    }
}
