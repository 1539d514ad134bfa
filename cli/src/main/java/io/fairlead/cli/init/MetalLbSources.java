package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads MetalLB's objects from a cluster. */
final class MetalLbSources {
    private final KubernetesClient client;
    private boolean someConfigMapsForbidden;

    MetalLbSources(KubernetesClient client) {
        this.client = client;
    }

    List<JsonNode> read() {
        List<JsonNode> objects = new ArrayList<>(list("v1beta1", "IPAddressPool"));
        objects.addAll(configMaps());
        if (objects.isEmpty() && someConfigMapsForbidden) {
            throw new UserError("A permission is missing: found no IPAddressPool of MetalLB's, and may not list the"
                    + " ConfigMaps in which MetalLB 0.12 and older keep their pools. Ask for get and list on"
                    + " configmaps, or give the ConfigMap as a file.");
        }
        objects.addAll(list("v1beta1", "L2Advertisement"));
        objects.addAll(list("v1beta1", "AddressPool"));
        objects.addAll(list("v1beta1", "BGPAdvertisement"));
        List<JsonNode> peers = list("v1beta2", "BGPPeer");
        objects.addAll(peers.isEmpty() ? list("v1beta1", "BGPPeer") : peers);
        objects.addAll(list("v1beta1", "Community"));
        objects.addAll(list("v1beta1", "BFDProfile"));
        return objects;
    }

    boolean hasPools() {
        return !list("v1beta1", "IPAddressPool").isEmpty()
                || !MetalLbTranslation.of(configMaps()).pools().isEmpty();
    }

    /** Those of MetalLB 0.12 and older. Helm names one after its release, and a user's own is metallb-config. */
    private List<JsonNode> configMaps() {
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
        Map<String, JsonNode> byPath = new TreeMap<>();
        for (var place : places) {
            try {
                place.get().forEach(each -> byPath.put(Services.key(each), json(each)));
            } catch (KubernetesClientException failure) {
                if (failure.getCode() != 403) {
                    throw failure;
                }
                someConfigMapsForbidden = true;
            }
        }
        return byPath.values().stream().filter(MetalLbConfig::isIn).toList();
    }

    private List<JsonNode> list(String version, String kind) {
        var definition = new ResourceDefinitionContext.Builder()
                .withGroup(MetalLbTranslation.GROUP)
                .withVersion(version)
                .withKind(kind)
                .withPlural(Text.name(kind).replaceFirst("y$", "ie") + "s")
                .withNamespaced(true)
                .build();
        try {
            var everywhere = client.genericKubernetesResources(definition).inAnyNamespace();
            return Clusters.listIfDefined(everywhere).stream().map(this::json).toList();
        } catch (KubernetesClientException failure) {
            // The API server checks permission before it checks that a kind exists.
            if (failure.getCode() == 403 && client.getApiGroup(MetalLbTranslation.GROUP) == null) {
                return List.of();
            }
            throw failure;
        }
    }

    private JsonNode json(Object resource) {
        return client.getKubernetesSerialization().convertValue(resource, JsonNode.class);
    }
}
