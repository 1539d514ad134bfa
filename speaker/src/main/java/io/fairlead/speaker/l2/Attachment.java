package io.fairlead.speaker.l2;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one address meets the wire: its segment, the partners watched there, and its turn to send. */
final class Attachment {
    final Station station;
    final Ip address;
    /** Null while the node has no link for the address. */
    @Nullable
    Segment segment;

    /** The other links that advertisements name. The holder answers there too, and nothing is watched or checked there. */
    List<Segment> mirrors = List.of();

    Map<String, PartnerWatch> watches = Map.of();

    Attachment(Station station, Ip address) {
        this.station = station;
        this.address = address;
    }

    void moveTo(@Nullable Segment chosen, List<Segment> others) {
        segments().forEach(on -> station.effects().listen(on.link().name(), address, false));
        segment = chosen;
        mirrors = others;
        segments().forEach(on -> station.effects().listen(on.link().name(), address, true));
    }

    List<Segment> segments() {
        return Stream.concat(Stream.ofNullable(segment), mirrors.stream()).toList();
    }

    /** Watches the placed nodes, and the reporter, which may have been heard of only on the wire. */
    void watch(Placement placement, @Nullable String reporter, long nowMs) {
        Map<String, PartnerWatch> fresh = new HashMap<>();
        Stream.concat(placement.candidates().stream(), Stream.ofNullable(reporter))
                .filter(node -> segment != null && !station.is(node))
                .forEach(node -> Link.choose(station.partners().linksOf(node), address, placement.interfacesOf(node))
                        .map(theirs -> on().watch(node, theirs, nowMs))
                        .ifPresent(watch -> fresh.put(node, watch)));
        watches = Map.copyOf(fresh);
    }

    @Nullable
    PartnerWatch watchOf(@Nullable String node) {
        return node == null ? null : watches.get(node);
    }

    /** The segment, for an address that is known to have one. */
    Segment on() {
        return requireNonNull(segment);
    }

    /** Sends a frame that counts against the burst rate. */
    void sendPaced(Frame frame, long nowMs) {
        on().send(frame);
        station.agenda().frameSent(nowMs);
    }

    void stepAt(long dueMs) {
        station.agenda().set(address, dueMs);
    }

    void log(String decision) {
        station.effects().log(address + ": " + decision);
    }
}
