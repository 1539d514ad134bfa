package io.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Splits YAML or JSON into its documents, and a List into its items. */
public final class YamlDocuments {
    private static final ObjectMapper JSON = new ObjectMapper();

    private YamlDocuments() {}

    /** Reads YAML 1.1 as kubectl does, so that "autoAssign: no" means here what it meant to MetalLB. */
    public static List<JsonNode> parse(String title, byte[] content) {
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
                    .formatted(title, bad.getProblemMark().getLine() + 1, Text.oneLine(bad.getProblem(), 200)));
        } catch (YAMLException | IOException bad) {
            throw new UserError(title + " is not valid YAML in UTF-8 or UTF-16: " + Text.cause(bad));
        }
        return objects;
    }
}
