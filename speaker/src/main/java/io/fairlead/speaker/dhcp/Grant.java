package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.time.Instant;

/**
 * What a server has granted. Its times are by the wall clock, because other nodes and later runs must understand them.
 *
 * @param status the same as text, which is costly to make for a thousand leases at every step
 */
record Grant(
        Ip address,
        Ip server,
        Mac serverMac,
        long grantedMs,
        long renewMs,
        long rebindMs,
        long expiresMs,
        DhcpLeaseStatus.Grant status) {
    /** Each renewal is a write to the API server, so no server may call for them faster. */
    private static final long SOONEST_RENEWAL_SECONDS = 2;

    static final long SHORTEST_SECONDS = 3 * SOONEST_RENEWAL_SECONDS;

    static Grant of(Reply ack, Ip address, long askedMs) {
        long lease = ack.leaseSeconds();
        long rebind = ack.rebindSeconds() > SOONEST_RENEWAL_SECONDS && ack.rebindSeconds() < lease
                ? ack.rebindSeconds()
                : lease * 7 / 8;
        long renew = ack.renewSeconds() > 0 && ack.renewSeconds() < rebind
                ? ack.renewSeconds()
                : Math.min(lease / 2, rebind);
        long second = askedMs / 1000;
        return of(new DhcpLeaseStatus.Grant(
                address.toString(),
                ack.server().toString(),
                ack.from().toString(),
                text(askedMs),
                text((second + Math.max(renew, SOONEST_RENEWAL_SECONDS)) * 1000),
                text((second + rebind) * 1000),
                text((second + lease) * 1000)));
    }

    static Grant of(DhcpLeaseStatus.Grant stored) {
        return new Grant(
                Ip.parse(stored.address()),
                Ip.parse(stored.server()),
                Mac.parse(stored.serverMac()),
                ms(stored.grantedAt()),
                ms(stored.renewAt()),
                ms(stored.rebindAt()),
                ms(stored.expiresAt()),
                stored);
    }

    private static long ms(String time) {
        return Instant.parse(time).toEpochMilli();
    }

    private static String text(long ms) {
        return Instant.ofEpochMilli(ms).toString();
    }
}
