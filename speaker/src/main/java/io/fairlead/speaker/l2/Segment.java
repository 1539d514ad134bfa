package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One of this node's links, with the partners that it watches there and what it can hear. */
final class Segment {
    final Station station;

    private final Map<Mac, PartnerWatch> watches = new LinkedHashMap<>();
    private final Witnesses nodes = new Witnesses();
    private final Witnesses outsiders = new Witnesses();
    private Link link;
    private boolean deaf;
    // Counted rather than timed, since a reply often comes in the millisecond of its probe.
    private long framesHeard;
    private long outsiderReplies;

    private long witnessAskedAtMs = Long.MIN_VALUE;

    Segment(Station station, Link link) {
        this.station = station;
        this.link = link;
    }

    Link link() {
        return link;
    }

    boolean isOn(Link other) {
        return link.name().equals(other.name()) && link.mac().equals(other.mac());
    }

    void relink(Link changed) {
        link = changed;
    }

    boolean isDeaf() {
        return deaf;
    }

    long framesHeard() {
        return framesHeard;
    }

    boolean knows(Witnesses.Witness witness) {
        return nodes.contains(witness) || outsiders.contains(witness);
    }

    long outsiderReplies() {
        return outsiderReplies;
    }

    Collection<PartnerWatch> watches() {
        return watches.values();
    }

    PartnerWatch watch(String node, Link theirs, long nowMs) {
        PartnerWatch watch = watches.compute(
                theirs.mac(),
                (mac, known) ->
                        known != null && known.node.equals(node) ? known : new PartnerWatch(this, node, mac, nowMs));
        watch.targets.set(pingable(theirs), station.partners().linksOf(node));
        nodes.offer(theirs.mac(), watch.targets.current());
        return watch;
    }

    /** Their addresses of one family that this link has too, those in its subnet first. */
    private List<Ip> pingable(Link theirs) {
        List<Ip> all = theirs.subnets().stream()
                .map(Subnet::address)
                .filter(address -> link.sourceFor(address).isPresent())
                .sorted(Comparator.comparing((Ip address) -> !link.reaches(address))
                        .thenComparing(Ip::family))
                .toList();
        return all.stream()
                .filter(address -> address.family() == all.getFirst().family())
                .toList();
    }

    void offerNode(Link theirs) {
        // It may have been heard before it was known to be a node.
        theirs.macs().forEach(outsiders::remove);
        pingable(theirs).stream()
                .findFirst()
                .filter(link::reaches)
                .ifPresent(address -> nodes.offer(theirs.mac(), address));
    }

    void offerOutsider(Mac mac, Ip address) {
        if (link.reaches(address) || (link.subnets().isEmpty() && address.family() == Family.IPv4)) {
            outsiders.offer(mac, address);
        }
    }

    /**
     * Any frame ends deafness, but only replies to this node's own probes count as evidence against a partner. A flood,
     * which may crowd those replies out, therefore proves nothing.
     */
    void heard(Frame frame, long nowMs) {
        framesHeard++;
        PartnerWatch watch = watches.get(frame.from());
        if (watch != null) {
            watch.heard(frame, nowMs);
        }
        if (frame.kind() == Frame.Kind.PONG || frame.kind() == Frame.Kind.ANSWER) {
            outsiderReplies += outsiders.replied(frame.from(), frame.subject()) ? 1 : 0;
            nodes.replied(frame.from(), frame.subject());
            if (watch != null && watch.targets.contains(frame.subject()) && watch.replied(frame, nowMs)) {
                nodes.remove(watch.mac);
                nodes.offer(watch.mac, frame.subject());
            }
        }
        setDeaf(false, nowMs);
    }

    void setDeaf(boolean nowDeaf, long nowMs) {
        if (deaf != nowDeaf) {
            deaf = nowDeaf;
            log(
                    deaf
                            ? "hears no peer or neighbour, and will check the segment before it answers again"
                            : "hears the segment again");
            station.holdings().on(this).forEach(holding -> holding.recheck(nowMs));
        }
    }

    List<Witnesses.Witness> callWitnesses(Mac suspect, boolean alsoAsk, long nowMs) {
        List<Witnesses.Witness> called = new ArrayList<>(outsiders.call(suspect));
        called.addAll(nodes.call(suspect));
        for (Witnesses.Witness witness : called) {
            PartnerWatch watch = watches.get(witness.mac);
            if (watch != null
                    ? watch.targets.needsArp(witness.address)
                    : sourceFor(witness.address).isEmpty()) {
                ask(witness);
            } else {
                ping(witness.mac, witness.address, nowMs);
            }
        }
        if (alsoAsk
                && !called.isEmpty()
                && nowMs >= witnessAskedAtMs + station.timing().witnessQuestionIntervalMs()) {
            witnessAskedAtMs = nowMs;
            Witnesses.Witness likeliest = Collections.min(called, Comparator.comparingInt(witness -> witness.misses));
            // Until it replies, so that another is asked next.
            likeliest.misses++;
            ask(likeliest);
        }
        return called;
    }

    private void ask(Witnesses.Witness witness) {
        PartnerWatch watch = watches.get(witness.mac);
        askNode(witness.mac, witness.address, watch != null && watch.targets.isElsewhere(witness.address));
    }

    /**
     * Asks a machine for its own address. A host that is just checking that address would give it up on hearing a question
     * from 0.0.0.0 (RFC 5227), so this one comes from an address of this node. Only an address that the machine has on
     * another link is safe from that, and is asked for from 0.0.0.0, which passes a reverse-path filter.
     */
    void askNode(Mac to, Ip own, boolean hasItElsewhere) {
        if (own.family() == Family.IPv6 || hasItElsewhere) {
            send(question(to, own, null));
        } else {
            link.sourceFor(own)
                    .or(() -> station.self().sourceFor(own))
                    .ifPresent(source -> send(new Frame(Frame.Kind.ASK, link.mac(), to, own, source, null)));
        }
    }

    /** For a Service's address. IPv4 asks from 0.0.0.0, as RFC 5227 does: that changes no cache, and Linux's proxy ARP ignores it. */
    Frame question(Mac to, Ip subject, @Nullable Mark mark) {
        Ip asker = subject.family() == Family.IPv4 ? null : sourceFor(subject).orElse(null);
        return new Frame(Frame.Kind.ASK, link.mac(), to, subject, asker, mark);
    }

    void ping(Mac mac, Ip address, long nowMs) {
        Beat beat = new Beat((int) nowMs, station.self().intent);
        sourceFor(address)
                .ifPresent(own -> send(new Frame(Frame.Kind.PING, link.mac(), mac, address, own, null, beat)));
    }

    private Optional<Ip> sourceFor(Ip target) {
        return ProbeTargets.LINK_LOCAL.contains(target)
                ? Optional.of(ProbeTargets.linkLocalOf(link.mac()))
                : link.sourceFor(target);
    }

    void send(Frame frame) {
        station.effects().send(link.name(), frame);
    }

    void log(String decision) {
        station.effects().log(link.name() + ": " + decision);
    }
}
