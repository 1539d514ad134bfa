package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.model.text.Durations;
import io.fairlead.model.text.Text;
import java.util.Set;
import java.util.function.Consumer;

/** Brings the spec of one of MetalLB's BGPPeers into the form that Fairlead's takes. */
final class MetalLbPeer {
    private static final Set<String> NUMBERS = Set.of("myASN", "peerASN", "localASN", "peerPort");
    private static final Set<String> TIMES = Set.of("holdTime", "keepaliveTime", "connectTime");

    private MetalLbPeer() {}

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static JsonNode tidied(JsonNode typed, Consumer<String> note) {
        if (!(typed.deepCopy() instanceof ObjectNode spec)) {
            throw new IllegalArgumentException("it has no spec");
        }
        spec.properties().removeIf(field -> isUnset(field.getKey(), field.getValue()));
        for (String field : TIMES) {
            String time = spec.path(field).asText();
            // MetalLB cut off what is less than a second.
            if (Durations.parse(time).filter(read -> read.toMillisPart() == 0).isEmpty()) {
                GoValues.seconds(time).ifPresent(seconds -> spec.put(field, seconds.longValue() + "s"));
            }
        }
        if (spec.has("vrf")) {
            throw new IllegalArgumentException("Fairlead cannot peer inside a VRF");
        }
        if (!spec.has("myASN")) {
            throw new IllegalArgumentException("it has no myASN");
        }
        if (spec.path("passwordSecret") instanceof ObjectNode secret) {
            if (!secret.hasNonNull("name")) {
                throw new IllegalArgumentException("its passwordSecret has no name");
            }
            secret.remove("namespace");
            note.accept(
                    "copy the Secret %s into Fairlead's namespace, and add its name to the chart's value speaker.bgpSecrets"
                            .formatted(Text.quote(secret.path("name").asText())));
        }
        return spec;
    }

    /** MetalLB's own tools write these values for fields that are not set. */
    private static boolean isUnset(String field, JsonNode value) {
        if (value.isContainerNode()) {
            return value.isEmpty();
        }
        String text = value.asText("");
        return text.isEmpty()
                || (NUMBERS.contains(field) && text.equals("0"))
                || (TIMES.contains(field) && text.equals("0s"));
    }
}
