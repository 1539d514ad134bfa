package io.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Splits YAML or JSON into its documents, and a List into its items. */
public final class YamlDocuments {

    private YamlDocuments() {}

    /** Guesses each value's type by the rules of YAML 1.1. */
    public static List<JsonNode> parse(String title, byte[] content) {
        return parse(title, content, new Resolver());
    }

    /** Guesses no type, so that 64501:1, 007 and no stay as they were typed. The field that takes a value says what it is. */
    public static List<JsonNode> parseAsText(String title, byte[] content) {
        return parse(title, content, new Resolver() {
            @Override
            protected void addImplicitResolvers() {
                addImplicitResolver(Tag.MERGE, MERGE, "<");
                addImplicitResolver(Tag.NULL, NULL, "~nN\0");
                addImplicitResolver(Tag.NULL, EMPTY, null);
            }
        });
    }

    private static List<JsonNode> parse(String title, byte[] content, Resolver resolver) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        DumperOptions unused = new DumperOptions();
        Yaml yaml = new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, resolver);
        List<JsonNode> objects = new ArrayList<>();
        try {
            for (Object document : yaml.loadAll(new ByteArrayInputStream(content))) {
                if (document != null) {
                    JsonNode tree = Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(document));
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
