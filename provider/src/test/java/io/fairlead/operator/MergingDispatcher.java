package io.fairlead.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.dsl.HttpMethod;
import io.fabric8.mockwebserver.http.Buffer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;

/** Applies a merge patch as RFC 7386 and the API server do. fabric8's mock appends to a list that it should replace. */
final class MergingDispatcher extends KubernetesCrudDispatcher {
    private final KubernetesSerialization json = new KubernetesSerialization();

    @Override
    public MockResponse handlePatch(RecordedRequest request) {
        if (!request.getHeader("Content-Type").startsWith("application/merge-patch+json")) {
            return super.handlePatch(request);
        }
        JsonNode patch = json.unmarshal(request.getUtf8Body(), JsonNode.class);
        while (true) {
            MockResponse stored = handleGet(request.getPath().replaceFirst("(/status)?(\\?.*)?$", ""));
            if (stored.code() != 200) {
                return stored;
            }
            JsonNode merged = merge(json.unmarshal(stored.getBody().readUtf8(), JsonNode.class), patch);
            Buffer body = new Buffer().writeUtf8(merged.toString());
            MockResponse answer = handleUpdate(
                    new RecordedRequest("HTTP/1.1", HttpMethod.PUT, request.getPath(), request.getHeaders(), body));
            if (answer.code() != 409 || patch.path("metadata").has("resourceVersion")) {
                return answer;
            }
        }
    }

    private static JsonNode merge(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode merged = target instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode();
        for (var field : patch.properties()) {
            if (field.getValue().isNull()) {
                merged.remove(field.getKey());
            } else {
                merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
            }
        }
        return merged;
    }
}
