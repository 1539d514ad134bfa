package io.fairlead.model.balancing;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is balanced: connections, flows of datagrams, or requests. */
public enum Protocol {
    TCP,
    UDP,
    /** HTTP/1 or HTTP/2 in clear text. The pod is spoken to in the version that the client chose. */
    HTTP;

    private static final Set<String> HTTP_NAMES =
            Set.of("http", "http1", "http/1.1", "http2", "h2c", "grpc", "ws", "kubernetes.io/h2c", "kubernetes.io/ws");

    /** From a Service port's {@code protocol} and {@code appProtocol}. Empty for SCTP. */
    public static Optional<Protocol> of(@Nullable String protocol, @Nullable String appProtocol) {
        boolean http =
                appProtocol != null && HTTP_NAMES.contains(appProtocol.strip().toLowerCase(Locale.ROOT));
        return switch (requireNonNullElse(protocol, "TCP")) {
            case "TCP" -> Optional.of(http ? HTTP : TCP);
            case "UDP" -> Optional.of(UDP);
            default -> Optional.empty();
        };
    }
}
