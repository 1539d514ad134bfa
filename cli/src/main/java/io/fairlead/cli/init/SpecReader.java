package io.fairlead.cli.init;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Binds the spec of one of MetalLB's objects to Fairlead's record, whose fields have the same names. */
final class SpecReader {
    private SpecReader() {}

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static <T> T read(JsonNode spec, Class<T> type, Consumer<String> unknownField) {
        ObjectMapper json = new ObjectMapper()
                .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .addHandler(new DeserializationProblemHandler() {
                    @Override
                    public boolean handleUnknownProperty(
                            DeserializationContext context,
                            JsonParser parser,
                            JsonDeserializer<?> reader,
                            Object bean,
                            String name)
                            throws IOException {
                        unknownField.accept(name);
                        parser.skipChildren();
                        return true;
                    }
                });
        try {
            return json.treeToValue(spec.isMissingNode() || spec.isNull() ? json.createObjectNode() : spec, type);
        } catch (JsonProcessingException wrong) {
            Stream<JsonMappingException.Reference> path =
                    wrong instanceof JsonMappingException mapping ? mapping.getPath().stream() : Stream.empty();
            String field = path.map(step ->
                            step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                    .collect(joining("", "spec", ""));
            throw new IllegalArgumentException(Text.oneLine(field, 200) + " is empty or of the wrong type", wrong);
        }
    }
}
