package io.fairlead.cli.init;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fairlead.kube.readers.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rewrites the BGP parts of MetalLB's old ConfigMap as the resources that replaced them. */
final class MetalLbBgpSections {
    private static final List<String> NUMBERS = List.of(
            "myASN",
            "peerASN",
            "peerPort",
            "receiveInterval",
            "transmitInterval",
            "detectMultiplier",
            "minimumTtl",
            "aggregationLength",
            "aggregationLengthV6",
            "localPref");
    private static final Map<String, String> FIELDS = Stream.concat(
                    NUMBERS.stream(),
                    Stream.of(
                            "peerAddress",
                            "sourceAddress",
                            "routerID",
                            "holdTime",
                            "keepaliveTime",
                            "nodeSelectors",
                            "matchLabels",
                            "matchExpressions",
                            "bfdProfile",
                            "ebgpMultiHop",
                            "passiveMode"))
            .collect(toMap(MetalLbConfig::plain, field -> field));

    private MetalLbBgpSections() {}

    /** Takes the section's key as {@link MetalLbConfig#plain} gives it. */
    static Stream<JsonNode> section(String key, JsonNode content) {
        return switch (key) {
            case "peers" -> numbered("BGPPeer", "peer", content);
            case "bfdprofiles" ->
                content.valueStream().map(profile -> {
                    JsonNode spec = renamed(profile);
                    return object(
                            "BFDProfile",
                            profile.path("name").asText(),
                            spec instanceof ObjectNode fields ? fields.without("name") : spec);
                });
            default -> {
                ObjectNode spec = Json.MAPPER.createObjectNode();
                content.properties()
                        .forEach(alias -> spec.withArrayProperty("communities")
                                .addObject()
                                .put("name", alias.getKey())
                                .set("value", alias.getValue()));
                yield spec.isEmpty() ? Stream.empty() : Stream.of(object("Community", "communities", spec));
            }
        };
    }

    /** A pool that lists none is advertised with the defaults. */
    static Stream<JsonNode> advertisements(String pool, JsonNode listed) {
        JsonNode all = listed.isEmpty() ? Json.MAPPER.createArrayNode().add(Json.MAPPER.createObjectNode()) : listed;
        return numbered("BGPAdvertisement", pool, all).map(advertisement -> {
            if (advertisement.path("spec") instanceof ObjectNode spec) {
                spec.putArray("ipAddressPools").add(pool);
            }
            return advertisement;
        });
    }

    private static Stream<JsonNode> numbered(String kind, String stem, JsonNode list) {
        List<JsonNode> specs = list.isArray() ? list.valueStream().toList() : List.of(list);
        return IntStream.range(0, specs.size())
                .mapToObj(index -> object(kind, stem + "-" + (index + 1), renamed(specs.get(index))));
    }

    private static JsonNode renamed(JsonNode typed) {
        if (typed.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(typed.valueStream().map(MetalLbBgpSections::renamed).toList());
        }
        if (!typed.isObject()) {
            return typed;
        }
        ObjectNode fields = Json.MAPPER.createObjectNode();
        for (var field : typed.properties()) {
            String name = FIELDS.getOrDefault(MetalLbConfig.plain(field.getKey()), field.getKey());
            fields.set(name, meant(name, field.getValue()));
        }
        return fields;
    }

    /** No API server stood between a ConfigMap and MetalLB, so some values meant what they cannot in a resource. */
    private static JsonNode meant(String field, JsonNode value) {
        if (field.equals("matchLabels") && value.deepCopy() instanceof ObjectNode labels) {
            value.propertyStream()
                    .filter(label -> label.getValue().isNull())
                    .forEach(label -> labels.put(label.getKey(), ""));
            return labels;
        }
        if (NUMBERS.contains(field)) {
            return GoValues.number(value.asText())
                    .<JsonNode>map(number -> LongNode.valueOf(number.longValue()))
                    .orElse(value);
        }
        // In a resource, 0s is what tools write for a time that is not set.
        return field.equals("holdTime") && value.asText().equals("0s") ? TextNode.valueOf("0") : renamed(value);
    }

    private static JsonNode object(String kind, String name, JsonNode spec) {
        ObjectNode object = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", MetalLbTranslation.GROUP + "/v1beta1")
                .put("kind", kind);
        object.putObject("metadata").put("name", name);
        return object.set("spec", spec);
    }
}
