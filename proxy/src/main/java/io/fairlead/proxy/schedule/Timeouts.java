package io.fairlead.proxy.schedule;

import java.time.Duration;

/**
 * How long the engine waits.
 *
 * @param connect for a pod to accept, while there is another to try
 * @param requestHead for a request's headers, from their first byte or from the start of the connection
 * @param clientSilence for an HTTP client's next request, or more of its request's body
 * @param idle for a byte either way once one end has finished sending, and so may have left unnoticed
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

    /** The last pod that is left gets long enough for a SYN to be sent a third time, after a stall took two. */
    public Duration lastConnect() {
        return connect.plusSeconds(3);
    }

    /** A relay that is passed over lets pods exceed their limit, so a lost SYN is waited for. */
    public Duration relayConnect() {
        return connect.plusSeconds(1);
    }

    /** For a UDP flow that has become a conversation. Linux's connection tracking, and so kube-proxy, waits as long. */
    public Duration udpStreamIdle() {
        return udpIdle.multipliedBy(4);
    }
}
