package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import org.jspecify.annotations.Nullable;

/**
 * A message to DHCP servers.
 *
 * @param seconds how long the client has been trying
 * @param own the address that the client already has
 * @param about the address that it asks for or declines
 * @param server the server that it has chosen
 * @param via the MAC to send it to, in which case it is addressed to {@code server} alone
 */
public record Query(
        Kind kind,
        int transaction,
        int seconds,
        Mac client,
        @Nullable Ip own,
        @Nullable Ip about,
        @Nullable Ip server,
        @Nullable Mac via,
        @Nullable String hostname) {
    public enum Kind {
        DISCOVER,
        REQUEST,
        DECLINE,
        RELEASE,
        INFORM
    }

    static Query discover(Tries tries, Mac client, @Nullable Ip wanted, @Nullable String hostname) {
        return new Query(
                Kind.DISCOVER, tries.transaction(), tries.seconds(), client, null, wanted, null, null, hostname);
    }

    /** It repeats the seconds of the DISCOVER, so that the same relays pass it on. */
    static Query request(Reply offer, int seconds, @Nullable String hostname) {
        return new Query(
                Kind.REQUEST,
                offer.transaction(),
                seconds,
                offer.client(),
                null,
                offer.address(),
                offer.server(),
                null,
                hostname);
    }

    static Query decline(int transaction, Mac client, @Nullable Ip address, Ip server) {
        return new Query(Kind.DECLINE, transaction, 0, client, null, address, server, null, null);
    }

    static Query release(int transaction, Mac client, @Nullable Ip address, Ip server, Mac via) {
        return new Query(Kind.RELEASE, transaction, 0, client, address, null, server, via, null);
    }
}
