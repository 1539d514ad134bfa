package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import org.jspecify.annotations.Nullable;

/** Tells the segment that an address is here: in answers, and unasked in a series that outlasts a lost frame. */
final class AnnouncementSender {
    private static final long[] ARP_GAPS_MS = {100, 900, 2_000};
    // RFC 4861 wants a second between unsolicited advertisements.
    private static final long[] NDP_GAPS_MS = {1_000, 1_000};

    private final Attachment at;
    private final long[] gapsMs;
    private int sent;
    private long lastMs = Long.MIN_VALUE;

    AnnouncementSender(Attachment at) {
        this.at = at;
        gapsMs = at.address.family() == Family.IPv4 ? ARP_GAPS_MS : NDP_GAPS_MS;
    }

    void restart(long nowMs) {
        sent = 0;
        at.stepAt(nowMs);
    }

    boolean haveBegun() {
        return sent > 0;
    }

    boolean areOver() {
        return sent > gapsMs.length;
    }

    boolean noneWithin(long spanMs, long nowMs) {
        return nowMs >= lastMs + spanMs;
    }

    /** Sends the next of the series, if it is due. */
    void step(Mark mark, long nowMs) {
        if (sent == 0 || noneWithin(gapsMs[sent - 1], nowMs)) {
            Frame.Kind kind = sent++ % 2 == 0 ? Frame.Kind.ANNOUNCE : Frame.Kind.ANNOUNCE_AS_REPLY;
            lastMs = nowMs;
            for (Segment on : at.segments()) {
                on.send(new Frame(kind, on.link().mac(), Mac.BROADCAST, at.address, null, mark));
            }
            at.station.agenda().frameSent(nowMs);
        }
        at.stepAt(areOver() ? nowMs : lastMs + gapsMs[sent - 1]);
    }

    void answer(Segment on, Mac to, @Nullable Ip asker, Mark mark) {
        on.send(new Frame(Frame.Kind.ANSWER, on.link().mac(), to, at.address, asker, mark));
    }
}
