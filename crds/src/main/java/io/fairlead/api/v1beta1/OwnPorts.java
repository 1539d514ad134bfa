package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands between a Service and a node's own addresses. */
public record OwnPorts(
        @Size(max = OwnPorts.MOST_LISTENERS)
        @JsonPropertyDescription("The TCP and UDP ports on which the node listens, other than on loopback alone.")
        List<Listener> listeners,

        @JsonPropertyDescription("Whether the node has the interface kube-ipvs0, which kube-proxy makes in IPVS mode.")
        boolean ipvs) {
    public static final int MOST_LISTENERS = 4000;

    public OwnPorts {
        listeners = requireNonNullElse(listeners, List.of());
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Listener(
            @Required @JsonPropertyDescription("The protocol and the port, such as TCP/22.")
            String port,

            @JsonPropertyDescription("The address that it is bound to. Unset means every address.") @Nullable
            String address) {}
}
