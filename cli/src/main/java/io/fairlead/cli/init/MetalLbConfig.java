package io.fairlead.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cli.YamlDocuments;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the configuration of MetalLB 0.12 and older: a ConfigMap, or the text of its key {@code config}. */
final class MetalLbConfig {
    static final String NAMESPACE = "metallb-system";
    static final String NAME = "config";

    private static final Pattern MENTIONS_POOLS = Pattern.compile("(?i)address[-_]?pools\\W*:");
    private static final String POOLS = "addresspools";
    private static final Set<String> BGP_SECTIONS = Set.of("peers", "bgpcommunities", "communities", "bfdprofiles");
    private static final Set<String> POOL_FIELDS =
            Set.of("name", "protocol", "addresses", "autoassign", "avoidbuggyips", "bgpadvertisements");

    /**
     * One of the address-pools.
     *
     * @param name as typed, and not always fit for an object
     * @param advertisements its bgp-advertisements; null if its protocol is layer2
     */
    record Pool(
            String title,
            String name,
            PoolSpec spec,
            @Nullable JsonNode advertisements) {}

    final List<Pool> pools = new ArrayList<>();

    /** Its peers, profiles and communities, as later versions of MetalLB have them. */
    final List<JsonNode> resources = new ArrayList<>();

    private final String source;
    private final List<String> notes;
    private final List<String> faults;

    /** Reads what can be translated, and adds what there is to say to the two lists. */
    MetalLbConfig(JsonNode document, List<String> notes, List<String> faults) {
        source = title(document);
        this.notes = notes;
        this.faults = faults;
        unwrap(document).forEach(this::readSections);
    }

    static boolean isIn(JsonNode document) {
        if (!document.has("kind")) {
            return document.propertyStream()
                    .map(section -> plain(section.getKey()))
                    .anyMatch(key -> key.equals(POOLS) || BGP_SECTIONS.contains(key));
        }
        JsonNode text = document.at("/data/config");
        return document.path("kind").asText().strip().equalsIgnoreCase("ConfigMap")
                && (path(document).equals(NAMESPACE + "/" + NAME)
                        || MENTIONS_POOLS
                                .matcher(text.isTextual() ? text.asText() : text.toString())
                                .find());
    }

    static String title(JsonNode document) {
        return document.has("kind") ? "ConfigMap " + Text.quote(path(document)) : "the config text";
    }

    private static String path(JsonNode configMap) {
        String namespace = configMap.at("/metadata/namespace").asText("").strip();
        String name = configMap.at("/metadata/name").asText("").strip();
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    private List<JsonNode> unwrap(JsonNode document) {
        JsonNode config = document.has("kind") ? document.at("/data/config") : document;
        if (config.isObject()) {
            return List.of(config);
        }
        try {
            return YamlDocuments.parseAsText(
                    "The key config of " + source, config.asText("").getBytes(UTF_8));
        } catch (UserError broken) {
            faults.add(String.valueOf(broken.getMessage()));
            return List.of();
        }
    }

    private void readSections(JsonNode config) {
        int listed = 0;
        for (var section : config.properties()) {
            String title = "The section %s of %s".formatted(Text.quote(section.getKey()), source);
            String key = plain(section.getKey());
            JsonNode content = section.getValue();
            if (BGP_SECTIONS.contains(key)) {
                if (!content.isNull()) {
                    MetalLbBgpSections.section(key, content).forEach(resources::add);
                }
            } else if (!key.equals(POOLS)) {
                leaveOut(title);
            } else if (content.isArray()) {
                for (JsonNode pool : content) {
                    readPool(pool, ++listed);
                }
            } else if (!content.isNull()) {
                faults.add(title + " is left out: it must be a list, with a dash before each pool.");
            }
        }
        if (listed == 0) {
            notes.add("There is no list of address-pools in " + source + ".");
        }
    }

    private void leaveOut(String title) {
        notes.add(title + " is not supported, and is left out.");
    }

    private void readPool(JsonNode typed, int number) {
        String title = "Pool %d of %s".formatted(number, source);
        try {
            JsonNode pool = withPlainKeys(typed);
            String name = name(pool.path("name"));
            title = "Pool %s of %s".formatted(Text.quote(name), source);
            PoolSpec spec = PoolSpec.fromMetalLb(
                    addresses(pool.path("addresses")), flag(pool, "auto-assign"), flag(pool, "avoid-buggy-ips"), null);
            JsonNode advertisements = isLayer2(pool.path("protocol")) ? null : pool.path("bgpadvertisements");
            for (var field : typed.properties()) {
                if (!POOL_FIELDS.contains(plain(field.getKey()))) {
                    leaveOut(title + ": the field " + Text.quote(field.getKey()));
                }
            }
            pools.add(new Pool(title, name, spec, advertisements));
        } catch (IllegalArgumentException bad) {
            faults.add(title + " is left out: " + bad.getMessage() + ".");
        }
    }

    private static JsonNode withPlainKeys(JsonNode typed) {
        if (!typed.isObject()) {
            throw new IllegalArgumentException("it needs the fields name, protocol and addresses");
        }
        ObjectNode fields = Json.MAPPER.createObjectNode();
        for (var field : typed.properties()) {
            if (fields.replace(plain(field.getKey()), field.getValue()) != null) {
                throw new IllegalArgumentException("it has the field " + Text.quote(field.getKey()) + " twice");
            }
        }
        return fields;
    }

    /** So that auto-assign, Auto-Assign and autoAssign are one key. */
    static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_\\s]", "");
    }

    private static String name(JsonNode name) {
        if (name.asText("").isBlank()) {
            throw new IllegalArgumentException("it has no name");
        }
        return name.asText().strip();
    }

    private static boolean isLayer2(JsonNode protocol) {
        return switch (plain(protocol.asText(""))) {
            case "layer2" -> true;
            case "bgp" -> false;
            default -> throw new IllegalArgumentException("its protocol must be layer2 or bgp");
        };
    }

    private static List<String> addresses(JsonNode entries) {
        if (!entries.isArray() || entries.isEmpty() || entries.size() > PoolSpec.MAX_ENTRIES) {
            throw new IllegalArgumentException("addresses must be a list of 1 to " + PoolSpec.MAX_ENTRIES + " entries");
        }
        return entries.valueStream().map(MetalLbConfig::address).toList();
    }

    private static String address(JsonNode entry) {
        // Unquoted, a lone dash is a list with one empty item.
        if (entry.asText().strip().equals("-")
                || (entry.size() == 1 && entry.path(0).isNull())) {
            throw new IllegalArgumentException("its range is just \"-\", as in a minikube add-on that was never"
                    + " configured. It has no address to keep, and \"fairlead init\" proposes a pool");
        }
        if (!entry.isValueNode() || entry.isNull()) {
            throw new IllegalArgumentException("each of addresses must be a CIDR, a range or one address");
        }
        return PoolAddresses.normalise(entry.asText());
    }

    private static @Nullable Boolean flag(JsonNode pool, String field) {
        JsonNode value = pool.path(plain(field));
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        return GoValues.flag(value.asText())
                .orElseThrow(() -> new IllegalArgumentException(field + " must be true or false"));
    }
}
