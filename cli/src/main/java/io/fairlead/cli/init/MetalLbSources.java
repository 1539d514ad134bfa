package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fairlead.api.Text;
import io.fairlead.cli.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads MetalLB's objects from a cluster or from files. */
final class MetalLbSources {
    static final int MAX_FILE_BYTES = 3 << 20;

    private static final ObjectMapper JSON = new ObjectMapper();

    private MetalLbSources() {}

    static List<JsonNode> read(KubernetesClient client) {
        List<JsonNode> objects = new ArrayList<>();
        objects.addAll(list(client, "v1beta1", "IPAddressPool"));
        objects.addAll(list(client, "v1beta1", "L2Advertisement"));
        objects.addAll(list(client, "v1beta1", "AddressPool"));
        objects.addAll(list(client, "v1beta1", "BGPAdvertisement"));
        objects.addAll(list(client, "v1beta2", "BGPPeer"));
        objects.addAll(list(client, "v1beta1", "BFDProfile"));
        return objects;
    }

    static boolean hasPools(KubernetesClient client) {
        return !list(client, "v1beta1", "IPAddressPool").isEmpty();
    }

    private static List<JsonNode> list(KubernetesClient client, String version, String kind) {
        var definition = new ResourceDefinitionContext.Builder()
                .withGroup(MetalLbTranslation.GROUP)
                .withVersion(version)
                .withKind(kind)
                .withPlural(kind.toLowerCase(Locale.ROOT) + "s")
                .withNamespaced(true)
                .build();
        return LanSurvey.listIfDefined(() -> client.genericKubernetesResources(definition)
                        .inAnyNamespace()
                        .list()
                        .getItems())
                .stream()
                .map(each -> client.getKubernetesSerialization().convertValue(each, JsonNode.class))
                .toList();
    }

    static List<JsonNode> read(List<String> files) {
        List<JsonNode> objects = new ArrayList<>();
        for (String file : files) {
            try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
                objects.addAll(parse(file, in.readNBytes(MAX_FILE_BYTES + 1)));
            } catch (NoSuchFileException absent) {
                throw new UserError("There is no file " + Text.quote(file) + ".");
            } catch (IOException unreadable) {
                throw new UserError("Cannot read " + Text.quote(file) + ": " + Text.cause(unreadable));
            }
        }
        return objects;
    }

    /** Reads YAML 1.1 as kubectl does, so that "autoAssign: no" means here what it meant to MetalLB. */
    static List<JsonNode> parse(String file, byte[] content) {
        if (content.length > MAX_FILE_BYTES) {
            throw new UserError(Text.quote(file) + " is larger than 3 MiB. Give only MetalLB's own resources.");
        }
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        List<JsonNode> objects = new ArrayList<>();
        try {
            for (Object document : new Yaml(new SafeConstructor(options)).loadAll(new ByteArrayInputStream(content))) {
                if (document != null) {
                    JsonNode tree = JSON.readTree(JSON.writeValueAsBytes(document));
                    JsonNode list = tree.has("items") ? tree.get("items") : tree;
                    (list.isArray() ? list.valueStream() : Stream.of(tree)).forEach(objects::add);
                }
            }
        } catch (MarkedYAMLException bad) {
            throw new UserError("%s is not valid YAML at line %d: %s"
                    .formatted(
                            Text.quote(file), bad.getProblemMark().getLine() + 1, Text.oneLine(bad.getProblem(), 200)));
        } catch (YAMLException | IOException bad) {
            throw new UserError(Text.quote(file) + " is not valid YAML in UTF-8 or UTF-16: " + Text.cause(bad));
        }
        return objects;
    }
}
