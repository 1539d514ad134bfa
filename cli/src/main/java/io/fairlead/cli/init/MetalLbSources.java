package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fairlead.cli.YamlDocuments;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads MetalLB's objects from a cluster or from the bytes of a file. */
final class MetalLbSources {
    static final int MAX_FILE_BYTES = 3 << 20;

    private MetalLbSources() {}

    static List<JsonNode> read(KubernetesClient client) {
        List<JsonNode> objects = new ArrayList<>(list(client, "v1beta1", "IPAddressPool"));
        MetalLbConfigMaps configMaps = MetalLbConfigMaps.search(client);
        if (objects.isEmpty() && configMaps.found().isEmpty() && configMaps.forbidden()) {
            throw new UserError("A permission is missing: found no IPAddressPool of MetalLB's, and may not list the"
                    + " ConfigMaps in which MetalLB 0.12 and older keep their pools. Ask for get and list on"
                    + " configmaps, or give the ConfigMap as a file.");
        }
        objects.addAll(configMaps.found());
        objects.addAll(list(client, "v1beta1", "L2Advertisement"));
        objects.addAll(list(client, "v1beta1", "AddressPool"));
        objects.addAll(list(client, "v1beta1", "BGPAdvertisement"));
        List<JsonNode> peers = list(client, "v1beta2", "BGPPeer");
        objects.addAll(peers.isEmpty() ? list(client, "v1beta1", "BGPPeer") : peers);
        objects.addAll(list(client, "v1beta1", "Community"));
        objects.addAll(list(client, "v1beta1", "BFDProfile"));
        return objects;
    }

    static boolean hasPools(KubernetesClient client) {
        return !list(client, "v1beta1", "IPAddressPool").isEmpty()
                || !MetalLbTranslation.of(MetalLbConfigMaps.search(client).found())
                        .pools()
                        .isEmpty();
    }

    private static List<JsonNode> list(KubernetesClient client, String version, String kind) {
        var definition = new ResourceDefinitionContext.Builder()
                .withGroup(MetalLbTranslation.GROUP)
                .withVersion(version)
                .withKind(kind)
                .withPlural(kind.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie") + "s")
                .withNamespaced(true)
                .build();
        try {
            return Clusters.listIfDefined(
                            client.genericKubernetesResources(definition).inAnyNamespace())
                    .stream()
                    .map(each -> client.getKubernetesSerialization().convertValue(each, JsonNode.class))
                    .toList();
        } catch (KubernetesClientException failure) {
            // The API server checks permission before it checks that a kind exists.
            if (failure.getCode() == 403 && client.getApiGroup(MetalLbTranslation.GROUP) == null) {
                return List.of();
            }
            throw failure;
        }
    }

    static List<JsonNode> parse(String file, byte[] content) {
        if (content.length > MAX_FILE_BYTES) {
            throw new UserError(Text.quote(file) + " is larger than 3 MiB. Give only MetalLB's own resources.");
        }
        return YamlDocuments.parseAsText(Text.quote(file), content);
    }
}
