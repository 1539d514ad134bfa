package io.fairlead.operator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds installed CRDs that lack fields of this release. Helm never upgrades CRDs, and the API server silently drops such fields. */
public final class StaleCrds {
    private static final Logger LOG = LoggerFactory.getLogger(StaleCrds.class);

    private StaleCrds() {}

    public static void warn(KubernetesClient client, PrometheusRegistry registry) {
        Gauge stale = Gauge.builder()
                .name("fairlead_stale_crds")
                .help("CRDs that lacked fields of this release when the operator started")
                .register(registry);
        for (var kind : Stream.concat(Preflight.KINDS.stream(), Preflight.OPTIONAL_KINDS.stream())
                .toList()) {
            String name = HasMetadata.getFullResourceName(kind);
            List<String> missing = missingFields(client, name);
            if (!missing.isEmpty()) {
                stale.inc();
                LOG.warn(
                        "The CRD {} is older than this release and lacks {}. Run: kubectl apply --server-side --force-conflicts -f charts/fairlead/crds",
                        name,
                        String.join(", ", missing));
            }
        }
    }

    private static List<String> missingFields(KubernetesClient client, String name) {
        KubernetesSerialization json = client.getKubernetesSerialization();
        try (InputStream bundled = Names.class.getResourceAsStream("crds/" + name + "-v1.yml")) {
            String live = client.raw("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + name);
            List<String> missing = new ArrayList<>();
            compare(
                    "",
                    schema(json.unmarshal(requireNonNull(bundled), JsonNode.class)),
                    live == null ? MissingNode.getInstance() : schema(json.unmarshal(live, JsonNode.class)),
                    missing);
            return missing;
        } catch (IOException | KubernetesClientException failure) {
            LOG.warn("Cannot tell whether the CRD {} is up to date: {}", name, Text.cause(failure));
            return List.of();
        }
    }

    private static JsonNode schema(JsonNode crd) {
        return crd.at("/spec/versions")
                .valueStream()
                .filter(version -> version.path("name").asText().equals(Names.VERSION))
                .findFirst()
                .orElse(crd)
                .at("/schema/openAPIV3Schema");
    }

    private static void compare(String path, JsonNode wanted, JsonNode live, List<String> missing) {
        if (wanted.has("items")) {
            compare(path, wanted.get("items"), live.path("items"), missing);
        }
        for (var field : wanted.path("properties").properties()) {
            JsonNode counterpart = live.path("properties").path(field.getKey());
            if (counterpart.isMissingNode()) {
                missing.add(path + field.getKey());
            } else {
                compare(path + field.getKey() + ".", field.getValue(), counterpart, missing);
            }
        }
    }
}
