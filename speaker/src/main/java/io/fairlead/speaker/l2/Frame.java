package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import org.jspecify.annotations.Nullable;

/**
 * An ARP, NDP or echo frame, with the differences between the families left to the codec.
 *
 * @param subject the address asked about, claimed, pinged, or (in a pong) answering
 * @param other the asker's or pinger's own address; null in a duplicate-address probe and its answer
 * @param mark present in frames from a speaker
 */
public record Frame(
        Kind kind,
        Mac from,
        Mac to,
        Ip subject,
        @Nullable Ip other,
        @Nullable Mark mark) {
    public enum Kind {
        ASK,
        ANSWER,
        ANNOUNCE,
        /** ARP's second form of announcement, which is the only one that some devices accept. */
        ANNOUNCE_AS_REPLY,
        PING,
        PONG
    }

    /** IPv4 asks from 0.0.0.0, as RFC 5227 does: that changes no cache, and Linux's proxy ARP ignores it. */
    static Frame ask(Link link, Mac to, Ip subject, @Nullable Mark mark) {
        Ip asker =
                subject.family() == Family.IPv4 ? null : link.sourceFor(subject).orElse(null);
        return new Frame(Kind.ASK, link.mac(), to, subject, asker, mark);
    }
}
