package io.fairlead.proxy.schedule;

import java.time.Duration;

/**
 * How long the engine waits.
 *
 * @param connect for a pod to accept, while there is another to try
 * @param requestHead for a request's headers, from their first byte or from the start of the connection
 * @param clientSilence for an HTTP client's next request, or more of its request's body
 * @param idle for a byte either way on a TCP connection, a WebSocket or a request under way
 * @param udpIdle for a datagram either way
 */
public record Timeouts(
        Duration connect, Duration requestHead, Duration clientSilence, Duration idle, Duration udpIdle) {
    public static final Timeouts DEFAULT = new Timeouts(
            Duration.ofMillis(400),
            Duration.ofSeconds(10),
            Duration.ofSeconds(75),
            Duration.ofHours(1),
            Duration.ofSeconds(30));

    /** The last pod that is left gets long enough for a lost SYN to be sent again. */
    public Duration lastConnect() {
        return connect.plusSeconds(2);
    }
}
