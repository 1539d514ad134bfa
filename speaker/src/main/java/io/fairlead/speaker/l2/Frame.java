package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import org.jspecify.annotations.Nullable;

/**
 * An ARP, NDP or echo frame, with the differences between the families left to the codec.
 *
 * @param from in ARP and NDP the MAC that the frame names, which need not be its Ethernet source
 * @param subject the address asked about, claimed, pinged, or (in a pong) answering
 * @param other the asker's or pinger's own address; null in a duplicate-address probe and its answer
 * @param mark present in ARP and NDP frames from a speaker
 * @param beat present in a speaker's pings and in their echoes
 */
public record Frame(
        Kind kind,
        Mac from,
        Mac to,
        Ip subject,
        @Nullable Ip other,
        @Nullable Mark mark,
        @Nullable Beat beat) {
    public Frame(Kind kind, Mac from, Mac to, Ip subject, @Nullable Ip other, @Nullable Mark mark) {
        this(kind, from, to, subject, other, mark, null);
    }

    public Frame between(Mac sender, Mac receiver) {
        return sender.equals(from) && receiver.equals(to)
                ? this
                : new Frame(kind, sender, receiver, subject, other, mark, beat);
    }

    public enum Kind {
        ASK,
        ANSWER,
        ANNOUNCE,
        /** ARP's second form of announcement, which is the only one that some devices accept. */
        ANNOUNCE_AS_REPLY,
        PING,
        PONG
    }
}
