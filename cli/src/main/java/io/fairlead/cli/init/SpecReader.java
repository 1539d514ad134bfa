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
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds the spec of one of MetalLB's objects to Fairlead's record, whose fields have the same names. */
final class SpecReader {
    private static final SimpleModule GO_VALUES = new SimpleModule()
            .addDeserializer(Boolean.class, from(GoValues::flag))
            .addDeserializer(Long.class, from(SpecReader::asLong))
            .addDeserializer(long.class, from(SpecReader::asLong))
            .addDeserializer(Integer.class, from(SpecReader::asInt))
            .addDeserializer(int.class, from(SpecReader::asInt));

    private SpecReader() {}

    private static Optional<Long> asLong(String typed) {
        return GoValues.number(typed)
                .filter(number -> (double) number.longValue() == number)
                .map(Double::longValue);
    }

    private static Optional<Integer> asInt(String typed) {
        return GoValues.number(typed)
                .filter(number -> number.intValue() == number)
                .map(Double::intValue);
    }

    private static <T> JsonDeserializer<T> from(Function<String, Optional<T>> reader) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return reader.apply(parser.getText())
                        .orElseThrow(() -> JsonMappingException.from(parser, "of the wrong type"));
            }
        };
    }

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static <T> T read(JsonNode spec, Class<T> type, Consumer<String> unknownField) {
        ObjectMapper json = new ObjectMapper()
                .registerModule(GO_VALUES)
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
