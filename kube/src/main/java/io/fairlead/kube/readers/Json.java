package io.fairlead.kube.readers;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.Finding;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads values out of the API server's JSON. */
public final class Json {
    public static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Json() {}

    public static <T> T as(JsonNode node, Class<T> type) {
        return MAPPER.convertValue(node, type);
    }

    public static String name(JsonNode resource) {
        return resource.at("/metadata/name").asText();
    }

    /** Its namespace/name. */
    public static String key(JsonNode resource) {
        return resource.at("/metadata/namespace").asText() + "/" + name(resource);
    }

    public static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    public static Map<String, String> map(JsonNode object) {
        return object.propertyStream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    /** The conditions in its status. */
    public static Stream<Finding> findings(JsonNode resource) {
        return resource.at("/status/conditions").valueStream().map(Json::finding);
    }

    private static Finding finding(JsonNode condition) {
        return Finding.stored(
                condition.path("type").asText(),
                condition.path("status").asText(),
                condition.path("reason").asText(),
                condition.path("message").asText());
    }
}
