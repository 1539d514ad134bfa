package io.fairlead.kube.readers;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Finding;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads values out of the API server's JSON. */
public final class Json {
    public static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Json() {}

    public static <T> T as(JsonNode node, Class<T> type) {
        return MAPPER.convertValue(node, type);
    }

    /** Reads the objects that make sense, so that one which does not holds up no other. It drops their managedFields. */
    public static <T, F> Stream<F> readable(Stream<JsonNode> objects, Class<T> type, Function<T, F> reader) {
        return objects.flatMap(object -> {
            if (object.path("metadata") instanceof ObjectNode metadata) {
                metadata.remove("managedFields");
            }
            try {
                return Stream.of(reader.apply(MAPPER.treeToValue(object, type)));
            } catch (JsonProcessingException | IllegalArgumentException misfit) {
                return Stream.empty();
            }
        });
    }

    public static <T> Stream<T> readable(Stream<JsonNode> objects, Class<T> type) {
        return readable(objects, type, Function.identity());
    }

    public static String name(JsonNode resource) {
        return resource.at("/metadata/name").asText();
    }

    /** Its namespace/name. */
    public static String key(JsonNode resource) {
        return resource.at("/metadata/namespace").asText() + "/" + name(resource);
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
