package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ClaimMember(
        @Required @JsonPropertyDescription("The Service's namespace.")
        String namespace,

        @Required @JsonPropertyDescription("The Service's name.")
        String name,

        @Required @JsonPropertyDescription("Tells the Service from a later one of the same name.")
        String uid,

        @Required
        @JsonPropertyDescription("The Service's resourceVersion at the grant. Only that version may gain the address"
                + " in its status, so a grant cannot race with a release.")
        String grantedAt,

        @JsonPropertyDescription("The pool that the Service asked for by name. It moves only if it asks for another.")
        @Nullable
        String requestedPool,

        @JsonPropertyDescription("The Service's sharing key.") @Nullable
        String sharingKey,

        @JsonPropertyDescription("The ports that the Service uses on the address, such as TCP/80.")
        List<String> ports,

        @JsonPropertyDescription("Under externalTrafficPolicy Local, the Service's pod selector. Services that share"
                + " an address must agree on it.")
        @Nullable
        String localTo) {
    public ClaimMember {
        ports = requireNonNullElse(ports, List.of());
    }

    public String key() {
        return namespace + "/" + name;
    }

    public ClaimMember grantedAt(String version) {
        return new ClaimMember(namespace, name, uid, version, requestedPool, sharingKey, ports, localTo);
    }
}
