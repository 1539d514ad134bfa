package io.fairlead.speaker.simulation;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.dhcp.Query;
import io.fairlead.speaker.dhcp.Reply;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An authoritative DHCP server on the gateway. It offers a client its last address again, unless it has forgotten it. */
final class SimulatedDhcpServer {
    long leaseSeconds = 16;

    boolean up = true;
    final Map<Mac, Ip> bindings = new HashMap<>();

    /** Until when it has lent each address. A promise outlasts the server's memory of it. */
    final Map<Ip, Long> lentUntilMs = new HashMap<>();

    private final SimulatedLan lan;
    private final Set<Ip> declined = new HashSet<>();
    private int offered;

    SimulatedDhcpServer(SimulatedLan lan) {
        this.lan = lan;
    }

    /** As a server that has lost its leases, and that may have been given another range. */
    void forget(boolean renumbered) {
        if (renumbered) {
            declined.addAll(bindings.values());
        }
        bindings.clear();
    }

    Optional<Reply> answer(Query query) {
        if (!up) {
            return Optional.empty();
        }
        Ip bound = bindings.get(query.client());
        return switch (query.kind()) {
            case DISCOVER ->
                reply(Reply.Kind.OFFER, query, bindings.computeIfAbsent(query.client(), _ -> choose(query.about())));
            case INFORM -> reply(Reply.Kind.ACK, query, null);
            case REQUEST -> {
                if (bound == null || !bound.equals(query.own() != null ? query.own() : query.about())) {
                    yield reply(Reply.Kind.NAK, query, null);
                }
                lentUntilMs.put(bound, lan.nowMs + leaseSeconds * 1000);
                yield reply(Reply.Kind.ACK, query, bound);
            }
            case DECLINE, RELEASE -> {
                Stream.ofNullable(query.about()).forEach(declined::add);
                bindings.remove(query.client());
                yield Optional.empty();
            }
        };
    }

    private Ip choose(Ip wanted) {
        boolean free = lentUntilMs.containsKey(wanted) && !declined.contains(wanted) && !bindings.containsValue(wanted);
        if (free) {
            return wanted;
        }
        Ip fresh = nextAddress();
        offered++;
        return fresh;
    }

    /** Returns the address that the next new client will be offered. */
    Ip nextAddress() {
        return lan.gateway.plus(4_096 + offered);
    }

    private Optional<Reply> reply(Reply.Kind kind, Query query, Ip address) {
        return Optional.of(new Reply(
                kind,
                query.transaction(),
                query.client(),
                SimulatedLan.GATEWAY_MAC,
                lan.gateway,
                address,
                leaseSeconds,
                0,
                0));
    }
}
