package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.kube.readers.Services;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The ConfigMaps of MetalLB 0.12 and older that a cluster showed.
 *
 * @param forbidden whether the user may not look in every place
 */
record MetalLbConfigMaps(List<JsonNode> found, boolean forbidden) {
    /** Helm names the ConfigMap after its release, in any namespace. A user's own is metallb-config by default. */
    static MetalLbConfigMaps search(KubernetesClient client) {
        var home = client.configMaps().inNamespace(MetalLbConfig.NAMESPACE);
        var anywhere = client.configMaps().inAnyNamespace();
        List<Supplier<List<ConfigMap>>> places = List.of(
                () -> Stream.ofNullable(home.withName(MetalLbConfig.NAME).get()).toList(),
                () -> home.list().getItems(),
                () -> anywhere.withLabel("app.kubernetes.io/name", "metallb")
                        .list()
                        .getItems(),
                () -> anywhere.withLabel("app", "metallb").list().getItems(),
                () -> anywhere.withField("metadata.name", "metallb-config")
                        .list()
                        .getItems());
        Map<String, ConfigMap> byPath = new TreeMap<>();
        boolean forbidden = false;
        for (var place : places) {
            try {
                for (ConfigMap each : place.get()) {
                    byPath.put(Services.key(each), each);
                }
            } catch (KubernetesClientException failure) {
                if (failure.getCode() != 403) {
                    throw failure;
                }
                forbidden = true;
            }
        }
        return new MetalLbConfigMaps(
                byPath.values().stream()
                        .map(each -> client.getKubernetesSerialization().convertValue(each, JsonNode.class))
                        .filter(MetalLbConfig::isIn)
                        .toList(),
                forbidden);
    }
}
