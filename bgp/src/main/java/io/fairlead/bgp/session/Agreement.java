package io.fairlead.bgp.session;

import io.fairlead.bgp.message.Open;
import java.util.Objects;

/** What the two sides' OPEN messages have settled for as long as the connection lasts. */
record Agreement(LocalEnd local, Open routers, Advertiser advertiser) {
    long holdMs(PeerSettings own) {
        return Math.min(routers.holdSeconds(), own.timers().holdSeconds()) * 1_000L;
    }

    /** Whether a new session under the next settings would come out just as this one has. */
    boolean survives(PeerSettings present, PeerSettings next) {
        return (next.dial().equals(present.dial())
                        || next.dial().equals(present.dial().from(local.address())))
                && next.ownAs() == present.ownAs()
                && Objects.equals(next.routerId(), present.routerId())
                && next.families().equals(present.families())
                && next.gracefulRestart() == present.gracefulRestart()
                && next.accepts(routers.as())
                && holdMs(next) == holdMs(present);
    }
}
