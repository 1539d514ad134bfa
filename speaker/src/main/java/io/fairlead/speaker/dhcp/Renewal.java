package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Mac;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways to ask for a lease to be extended. They take turns, since each is the only one that works somewhere. */
enum Renewal {
    /** To the server alone. dnsmasq answers no other form once it has lost its leases. */
    DIRECT,

    /** To any server. As with the first form, the reply goes to the address, or on some routers to the invented MAC. */
    REBINDING,

    /** As a client that has just booted does, whose reply is broadcast. */
    AS_IF_BOOTED;

    private static final List<Renewal> EARLY = List.of(DIRECT, DIRECT, AS_IF_BOOTED);
    private static final List<Renewal> LATE = List.of(REBINDING, AS_IF_BOOTED, DIRECT);
    private static final List<Renewal> WITHOUT_THE_ADDRESS = List.of(AS_IF_BOOTED, AS_IF_BOOTED, DIRECT);

    /** The form of a try, given how many went before it since renewing or rebinding began. */
    static Renewal after(int tries, boolean rebinding, DhcpPart part) {
        if (!part.keeps()) {
            return AS_IF_BOOTED;
        }
        List<Renewal> turns = !part.answers() ? WITHOUT_THE_ADDRESS : rebinding ? LATE : EARLY;
        return turns.get(tries % turns.size());
    }

    Query of(Grant held, Tries tries, Mac client, @Nullable String hostname) {
        return new Query(
                Query.Kind.REQUEST,
                tries.transaction(),
                tries.seconds(),
                client,
                this == AS_IF_BOOTED ? null : held.address(),
                this == AS_IF_BOOTED ? held.address() : null,
                this == DIRECT ? held.server() : null,
                this == DIRECT ? held.serverMac() : null,
                hostname);
    }
}
