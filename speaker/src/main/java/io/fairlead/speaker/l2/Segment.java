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
    private long replies;
    private long outsiderReplies;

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

    long replies() {
        return replies;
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
        outsiders.remove(theirs.mac());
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
        PartnerWatch watch = watches.get(frame.from());
        if (watch != null) {
            watch.stir(nowMs);
            watch.audit.heard(frame, nowMs);
        }
        if (frame.kind() == Frame.Kind.PONG || frame.kind() == Frame.Kind.ANSWER) {
            boolean fromPartner = watch != null && watch.targets.contains(frame.subject());
            boolean fromOutsider = outsiders.replied(frame.from(), frame.subject());
            if (nodes.replied(frame.from(), frame.subject()) || fromPartner || fromOutsider) {
                replies++;
                outsiderReplies += fromOutsider ? 1 : 0;
            }
            if (watch != null && fromPartner) {
                if (watch.replied(frame.subject(), frame.kind() == Frame.Kind.PONG, nowMs)) {
                    nodes.remove(watch.mac);
                    nodes.offer(watch.mac, frame.subject());
                }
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

    void callWitnesses(Mac suspect, boolean alsoAsk) {
        List<Witnesses.Witness> called = new ArrayList<>(outsiders.call(suspect));
        called.addAll(nodes.call(suspect));
        for (Witnesses.Witness witness : called) {
            PartnerWatch watch = watches.get(witness.mac);
            if (watch != null
                    ? watch.targets.needsArp(witness.address)
                    : sourceFor(witness.address).isEmpty()) {
                ask(witness.mac, witness.address);
            } else {
                ping(witness.mac, witness.address);
            }
        }
        if (alsoAsk && !called.isEmpty()) {
            Witnesses.Witness best = Collections.min(called, Comparator.comparingInt(witness -> witness.misses));
            ask(best.mac, best.address);
        }
    }

    /** IPv4 asks from 0.0.0.0, as RFC 5227 does: that changes no cache, and Linux's proxy ARP ignores it. */
    Frame question(Mac to, Ip subject, @Nullable Mark mark) {
        Ip asker = subject.family() == Family.IPv4 ? null : sourceFor(subject).orElse(null);
        return new Frame(Frame.Kind.ASK, link.mac(), to, subject, asker, mark);
    }

    void ask(Mac to, Ip subject) {
        send(question(to, subject, null));
    }

    void ping(Mac mac, Ip address) {
        sourceFor(address).ifPresent(own -> send(new Frame(Frame.Kind.PING, link.mac(), mac, address, own, null)));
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
