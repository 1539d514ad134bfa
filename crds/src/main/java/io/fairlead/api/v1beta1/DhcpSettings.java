package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record DhcpSettings(
        @JsonProperty("interface")
        @Size(max = 32)
        @JsonPropertyDescription(
                "The nodes' interface to ask and announce on. Unset means those that the pool's L2Advertisements name, or else the one with the default route.")
        @Nullable
        String interfaceName,

        @Size(max = 32)
        @JsonPropertyDescription(
                "The address of the only DHCP server to take leases from. Unset means the first that answers.")
        @Nullable
        String server,

        @Min(1)
        @Max(DhcpSettings.MOST_LEASES)
        @JsonPropertyDescription(
                "The most leases that the pool holds at once, so that it cannot drain the LAN. Unset means 32.")
        @Nullable
        Integer maxLeases,

        @Size(max = 253)
        @JsonPropertyDescription(
                "With a Service's namespace and its name or sharing key, this decides the MAC of its lease. Give a rebuilt cluster the same value to keep the router's reservations. Unset means the UID of the namespace kube-system.")
        @Nullable
        String clusterID) {
    public static final int MOST_LEASES = 1000;
    public static final DhcpSettings DEFAULT = new DhcpSettings(null, null, null, null);
    private static final int DEFAULT_LIMIT = 32;

    public DhcpSettings {
        interfaceName = stripped(interfaceName);
        server = stripped(server);
        clusterID = stripped(clusterID);
    }

    private static @Nullable String stripped(@Nullable String typed) {
        return typed == null || typed.isBlank() ? null : typed.strip();
    }

    public int limit() {
        return requireNonNullElse(maxLeases, DEFAULT_LIMIT);
    }
}
