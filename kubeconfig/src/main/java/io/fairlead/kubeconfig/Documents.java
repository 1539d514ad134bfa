package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.model.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;

/** JSON, and YAML 1.1 with its anchors and merge keys, which is what kubectl reads. */
final class Documents {
    private static final class DatesAsText extends SafeConstructor {
        DatesAsText(LoaderOptions options) {
            super(options);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }

    private Documents() {}

    /** The parsers' own messages quote the text, which holds secrets, so only {@code origin} and a line are named. */
    static Map<?, ?> parse(byte[] text, String origin) {
        try {
            return switch (load(text)) {
                case null -> Map.of();
                case Map<?, ?> fields -> fields;
                default -> throw malformed(origin, "");
            };
        } catch (MarkedYAMLException bad) {
            throw malformed(origin, " (line " + (bad.getProblemMark().getLine() + 1) + ")");
        } catch (YAMLException | IllegalArgumentException bad) {
            throw malformed(origin, "");
        }
    }

    static String yaml(Map<?, ?> document) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        return new Yaml(options).dump(document);
    }

    private static @Nullable Object load(byte[] text) {
        if (new String(text, ISO_8859_1).stripLeading().startsWith("{")) {
            try {
                return new ObjectMapper().readValue(text, Object.class);
            } catch (IOException notJson) {
                // YAML may start with a brace too.
            }
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setWarnOnDuplicateKeys(false);
        Iterator<Object> documents = new Yaml(new DatesAsText(options))
                .loadAll(new ByteArrayInputStream(text))
                .iterator();
        return documents.hasNext() ? documents.next() : null;
    }

    private static UserError malformed(String origin, String place) {
        return new UserError("Cannot use %s: it is not a YAML or JSON object%s.".formatted(origin, place));
    }
}
