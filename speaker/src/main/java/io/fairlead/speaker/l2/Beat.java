package io.fairlead.speaker.l2;

/**
 * What a speaker puts into the pings with which it watches a partner. The partner's kernel echoes it, and its speaker
 * reads it.
 *
 * @param sentMs the low bits of the sender's clock, from which the echo shows the delay
 */
public record Beat(int sentMs, Intent intent) {
    /** What the sender is about to do. The order is part of the wire format. */
    public enum Intent {
        STAYING,
        /** Its pod is being replaced, and its node goes on forwarding. */
        RESTARTING,
        /** Its node is going away, so standbys are to take over at once. */
        SHUTTING_DOWN
    }
}
