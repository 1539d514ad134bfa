package io.fairlead.speaker.dhcp;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.dhcp.DhcpAsker.Urgency;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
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

/** All the leases that a node knows of. It paces what they send, and says which addresses may be used. */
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
    private final Map<String, DhcpServerSurvey> surveys = new TreeMap<>();
    private long nextSendMs;
    private long spareTurnTakenMs;
    private long answeredMs = Long.MIN_VALUE;

    public DhcpLeaseScheduler(String node, Random random) {
        this.node = node;
        this.random = random;
    }

    public void set(String name, DhcpLeaseSpec spec, @Nullable DhcpLeaseStatus status, long nowMs) {
        (spec.owner() == null ? clients : surveys).remove(name);
        DhcpAsker asker = spec.owner() == null
                ? surveys.computeIfAbsent(name, _ -> new DhcpServerSurvey(spec, random))
                : clients.computeIfAbsent(name, _ -> new DhcpLeaseClient(spec, random));
        asker.order(spec, nowMs);
        if (status != null) {
            asker.learn(status, nowMs);
        }
    }

    public void remove(String name) {
        clients.remove(name);
        surveys.remove(name);
    }

    public List<String> names() {
        return Stream.concat(clients.keySet().stream(), surveys.keySet().stream())
                .toList();
    }

    private Stream<DhcpAsker> askers() {
        return Stream.concat(clients.values().stream(), surveys.values().stream());
    }

    Map<String, DhcpLeaseClient> clients() {
        return Collections.unmodifiableMap(clients);
    }

    /** Works out this node's part in each lease, and returns the links on which it has one. */
    public Set<Link> assign(Function<Ip, @Nullable DhcpDuty> duties, List<Link> links, long nowMs) {
        Map<Ip, Boolean> holds = holds(nowMs);
        for (DhcpLeaseClient client : clients.values()) {
            // The server may have given the address of a lost lease to another.
            Optional<Ip> own = client.address()
                    .filter(address -> client.validUntilMs() > nowMs || !holds.getOrDefault(address, false));
            DhcpDuty duty = own.map(duties).orElse(DhcpDuty.NONE);
            Optional<DhcpPart> part = DhcpPart.of(node, client.spec(), duty, links)
                    .or(() -> own.filter(_ -> duty.advertises() && client.isOverdue(nowMs))
                            .flatMap(address -> DhcpPart.ofAdvertiser(address, links)));
            client.assign(part.orElse(null), nowMs);
        }
        for (DhcpServerSurvey survey : surveys.values()) {
            survey.assign(DhcpPart.of(node, survey.spec(), DhcpDuty.NONE, links).orElse(null), nowMs);
        }
        return askers().flatMap(asker -> asker.part().stream())
                .map(DhcpPart::link)
                .collect(toSet());
    }

    public void received(String link, Reply reply, long nowMs) {
        Predicate<DhcpAsker> listens = asker ->
                asker.part().filter(part -> part.link().name().equals(link)).isPresent();
        boolean answered = false;
        for (DhcpAsker asker : askers().filter(listens).toList()) {
            answered |= asker.received(reply, nowMs);
        }
        if (answered) {
            answeredMs = nowMs;
            clients.values().stream().filter(listens).forEach(client -> client.serverAnswered(reply.server(), nowMs));
        }
    }

    /** Returns the frames to send now. A lease takes its step only when its frame can leave, so no timer runs while it waits. */
    public List<Outgoing> tick(long nowMs) {
        List<Outgoing> out = new ArrayList<>();
        nextSendMs = Math.clamp(nextSendMs, nowMs - GAP_MS, nowMs + GAP_MS);
        while (nextSendMs <= nowMs) {
            DhcpAsker next = nextInTurn(nowMs).orElse(null);
            if (next == null) {
                break;
            }
            spareTurnTakenMs = canWait(next) ? nowMs : spareTurnTakenMs;
            Link link = next.part().orElseThrow().link();
            next.step(nowMs, nowMs - BUSY_MS < answeredMs).ifPresent(query -> {
                out.add(new Outgoing(link, query));
                nextSendMs += GAP_MS;
            });
        }
        return out;
    }

    /** Returns the most urgent. Of renewals that is the one that ends first, and otherwise the one that has waited longest. */
    private Optional<DhcpAsker> nextInTurn(long nowMs) {
        boolean spareTurn = Math.abs(nowMs - spareTurnTakenMs) >= SPARE_TURN_MS;
        return admitted()
                .filter(asker -> asker.dueMs(nowMs) <= nowMs)
                .min(Comparator.comparing((DhcpAsker asker) -> !(spareTurn && canWait(asker)))
                        .thenComparing(DhcpAsker::urgency)
                        .thenComparingLong(asker ->
                                asker.urgency() == Urgency.RENEWAL ? validUntilMs(asker) : asker.dueMs(nowMs)));
    }

    private static boolean canWait(DhcpAsker asker) {
        return asker.urgency().compareTo(Urgency.RENEWAL) > 0;
    }

    private static long validUntilMs(DhcpAsker asker) {
        return asker instanceof DhcpLeaseClient client ? client.validUntilMs() : Long.MIN_VALUE;
    }

    private Stream<DhcpAsker> admitted() {
        boolean full =
                clients.values().stream().filter(DhcpLeaseClient::isUnderWay).count() >= MOST_UNDER_WAY;
        return askers().filter(asker -> !(full && asker instanceof DhcpLeaseClient client && client.isNewcomer()));
    }

    /** Returns when to tick next, or to ask for the {@link #news} of a lease that ends. */
    public long dueMs(long nowMs) {
        return admitted()
                .mapToLong(asker -> Math.min(
                        Math.max(asker.dueMs(nowMs), nextSendMs),
                        validUntilMs(asker) > nowMs ? validUntilMs(asker) : DhcpLeaseClient.NEVER))
                .min()
                .orElse(DhcpLeaseClient.NEVER);
    }

    /** Returns the addresses that may be asked for afresh. A server that pings one must not take it for another machine's. */
    Set<Ip> beingAskedFor(long nowMs) {
        Map<Ip, Boolean> holds = holds(nowMs);
        return clients.values().stream()
                .flatMap(client -> client.address().stream()
                        .filter(address -> client.isReclaiming() || !holds.getOrDefault(address, false)))
                .collect(toSet());
    }

    /** An address is false once all its leases have run out, or have been refused or given back. */
    private Map<Ip, Boolean> holds(long nowMs) {
        Map<Ip, Boolean> holds = new HashMap<>();
        for (DhcpLeaseClient client : clients.values()) {
            client.address()
                    .ifPresent(address -> holds.merge(address, client.validUntilMs() > nowMs, Boolean::logicalOr));
        }
        return holds;
    }

    /** Returns how every address stands, and the reports on those of the named leases that it knows. */
    public DhcpNews news(List<String> names, long nowMs) {
        Map<String, DhcpLeaseReport> reports = new HashMap<>();
        for (String name : names) {
            DhcpAsker asker = clients.containsKey(name) ? clients.get(name) : surveys.get(name);
            if (asker != null) {
                reports.put(name, asker.report(node, nowMs));
            }
        }
        return new DhcpNews(holds(nowMs), reports);
    }
}
