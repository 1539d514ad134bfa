package io.fairlead.kube.client;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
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

    public static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    public static Map<String, String> map(JsonNode object) {
        return object.propertyStream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    /** Whether it needs attention is not in a condition, but follows from its reason. */
    public static Finding finding(JsonNode condition) {
        String reason = condition.path("reason").asText();
        boolean holds = condition.path("status").asText().equals("True");
        boolean warns = Stream.of(Reason.values())
                .filter(each -> each.name().equals(reason))
                .findFirst()
                .map(Reason::warns)
                .orElse(!holds);
        return new Finding(
                condition.path("type").asText(),
                holds,
                reason,
                condition.path("message").asText(),
                warns);
    }
}
