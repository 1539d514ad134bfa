package io.fairlead.speaker.dhcp;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.dhcp.DhcpLeaseClient.Urgency;
import io.fairlead.speaker.l2.Assignment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the leases that a node knows of. It paces what they send, and says which addresses must not be announced. */
public final class DhcpLeaseScheduler {
    /** With one frame of slack, no second has more than nine. A switch that snoops may shut a port for ten. */
    private static final long GAP_MS = 130;

    /** More leases than this do not begin to ask, so that no offer goes stale behind a slow server or operator. */
    private static final int MOST_UNDER_WAY = 16;

    /** However many renewals are due, something less urgent is sent this often. */
    private static final long SPARE_TURN_MS = 1_000;

    private static final long BUSY_MS = 10_000;

    public record Outgoing(Link link, Query query) {}

    private final String node;
    private final Random random;
    private final Map<String, DhcpLeaseClient> clients = new TreeMap<>();
    private long nextSendMs;
    private long spareTurnTakenMs;
    private long answeredMs = Long.MIN_VALUE;

    public DhcpLeaseScheduler(String node, Random random) {
        this.node = node;
        this.random = random;
    }

    public void set(String name, DhcpLeaseSpec spec, @Nullable DhcpLeaseStatus status, long nowMs) {
        DhcpLeaseClient client = clients.computeIfAbsent(name, _ -> new DhcpLeaseClient(spec, random));
        client.order(spec, nowMs);
        if (status != null) {
            client.learn(status, nowMs);
        }
    }

    public void remove(String name) {
        clients.remove(name);
    }

    public Map<String, DhcpLeaseClient> clients() {
        return Collections.unmodifiableMap(clients);
    }

    /** Works out this node's part in each lease. {@code routed} says whether BGP has it advertise an address. */
    public void assign(
            Function<Ip, @Nullable Assignment> claims,
            Predicate<Ip> answers,
            Predicate<Ip> routed,
            List<Link> links,
            long nowMs) {
        Set<Ip> valid = valid(nowMs);
        for (DhcpLeaseClient client : clients.values()) {
            // The server may have given the address of a lost lease to another.
            Optional<Ip> own =
                    client.address().filter(address -> client.validUntilMs() > nowMs || !valid.contains(address));
            client.assign(
                    DhcpPart.of(
                                    node,
                                    client.spec(),
                                    own.map(claims).orElse(null),
                                    own.filter(answers).isPresent(),
                                    links)
                            .or(() -> own.filter(address -> client.isOverdue(nowMs) && routed.test(address))
                                    .flatMap(address -> DhcpPart.ofAdvertiser(address, links)))
                            .orElse(null),
                    nowMs);
        }
    }

    public void received(String link, Reply reply, long nowMs) {
        List<DhcpLeaseClient> listening = clients.values().stream()
                .filter(client -> client.post()
                        .filter(post -> post.link().name().equals(link))
                        .isPresent())
                .toList();
        boolean answered = false;
        for (DhcpLeaseClient client : listening) {
            answered |= client.received(reply, nowMs);
        }
        if (answered) {
            answeredMs = nowMs;
            listening.forEach(client -> client.serverAnswered(reply.server(), nowMs));
        }
    }

    /** The frames to send now. A lease takes its step only when its frame can leave, so no timer runs while it waits. */
    public List<Outgoing> tick(long nowMs) {
        List<Outgoing> out = new ArrayList<>();
        nextSendMs = Math.clamp(nextSendMs, nowMs - GAP_MS, nowMs + GAP_MS);
        while (nextSendMs <= nowMs) {
            DhcpLeaseClient next = nextInTurn(nowMs).orElse(null);
            if (next == null) {
                break;
            }
            spareTurnTakenMs = canWait(next) ? nowMs : spareTurnTakenMs;
            Link link = next.post().orElseThrow().link();
            next.step(nowMs, nowMs - BUSY_MS < answeredMs).ifPresent(query -> {
                out.add(new Outgoing(link, query));
                nextSendMs += GAP_MS;
            });
        }
        return out;
    }

    /** The most urgent. Of renewals that is the one that ends first, and otherwise the one that has waited longest. */
    private Optional<DhcpLeaseClient> nextInTurn(long nowMs) {
        boolean spareTurn = Math.abs(nowMs - spareTurnTakenMs) >= SPARE_TURN_MS;
        return admitted()
                .filter(client -> client.dueMs(nowMs) <= nowMs)
                .min(Comparator.comparing((DhcpLeaseClient client) -> !(spareTurn && canWait(client)))
                        .thenComparing(DhcpLeaseClient::urgency)
                        .thenComparingLong(client ->
                                client.urgency() == Urgency.RENEWAL ? client.validUntilMs() : client.dueMs(nowMs)));
    }

    private static boolean canWait(DhcpLeaseClient client) {
        return client.urgency().compareTo(Urgency.RENEWAL) > 0;
    }

    private Stream<DhcpLeaseClient> admitted() {
        boolean full = clients.values().stream().filter(DhcpLeaseClient::isUnderWay).count() >= MOST_UNDER_WAY;
        return clients.values().stream().filter(client -> !(full && client.isNewcomer()));
    }

    /** When to tick next, or to look again at {@link #withheld}. */
    public long dueMs(long nowMs) {
        return admitted()
                .mapToLong(client -> Math.min(
                        Math.max(client.dueMs(nowMs), nextSendMs),
                        client.validUntilMs() > nowMs ? client.validUntilMs() : DhcpLeaseClient.NEVER))
                .min()
                .orElse(DhcpLeaseClient.NEVER);
    }

    /** The addresses that must answer no ping just now, or the server would take them for another machine's. */
    public Set<Ip> beingReclaimed() {
        return clients.values().stream()
                .filter(DhcpLeaseClient::isReclaiming)
                .flatMap(client -> client.address().stream())
                .collect(toSet());
    }

    private Set<Ip> valid(long nowMs) {
        return clients.values().stream()
                .filter(client -> client.validUntilMs() > nowMs)
                .flatMap(client -> client.address().stream())
                .collect(toSet());
    }

    /** The addresses whose leases have run out, or have been refused or given back. */
    public Set<Ip> withheld(long nowMs) {
        Set<Ip> valid = valid(nowMs);
        return clients.values().stream()
                .flatMap(client -> client.address().stream())
                .filter(address -> !valid.contains(address))
                .collect(toSet());
    }
}
