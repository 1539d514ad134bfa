package io.fairlead.bgp.wire;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.message.Update;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.routing.RouteCommunity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes an update as one message, or as several where its prefixes do not fit in one. */
record UpdateWriter(ByteBuf out) {
    private static final int WELL_KNOWN = 0x40;
    private static final int OPTIONAL = 0x80;
    private static final int OPTIONAL_TRANSITIVE = 0xc0;
    private static final int LONG_LENGTH = 0x10;

    private static final int ORIGIN = 1;
    private static final int AS_PATH = 2;
    private static final int NEXT_HOP = 3;
    private static final int MED = 4;
    private static final int LOCAL_PREFERENCE = 5;
    private static final int COMMUNITIES = 8;
    private static final int REACHABLE = 14;
    private static final int UNREACHABLE = 15;
    private static final int EXTENDED_COMMUNITIES = 16;
    private static final int LARGE_AS_PATH = 17;
    private static final int LARGE_COMMUNITIES = 32;

    private static final int AS_SEQUENCE = 2;
    /** The transitive form, which more versions of FRR read rightly than the other. */
    private static final int LINK_BANDWIDTH = 0x0004;
    /** One Mbit/s for each unit of weight. Routers look only at the ratio. */
    private static final float BYTES_A_SECOND = 125_000;
    /** The header, two lengths, and the longest start of a multiprotocol attribute. */
    private static final int OVERHEAD_BYTES = Frames.HEADER_BYTES + 4 + 41;

    private static final byte[] NOTHING = {};

    void write(Update update) {
        switch (update) {
            case Update.Announce announce -> announce(announce);
            case Update.Withdraw(Family family, List<Subnet> prefixes) ->
                inBatches(prefixes, 0, batch -> withdraw(family, batch));
            case Update.EndOfRoutes(Family family) -> withdraw(family, NOTHING);
        }
    }

    private void withdraw(Family family, byte[] prefixes) {
        if (family == Family.IPv4) {
            message(prefixes, NOTHING, NOTHING);
        } else {
            message(
                    NOTHING,
                    bytes(all -> attribute(
                            all,
                            OPTIONAL,
                            UNREACHABLE,
                            value -> writeFamily(value, family).writeBytes(prefixes))),
                    NOTHING);
        }
    }

    private void announce(Update.Announce update) {
        boolean classic = update.nextHops().getFirst().family() == Family.IPv4;
        byte[] common = bytes(all -> writePath(all, update, classic));
        inBatches(update.prefixes(), common.length, batch -> {
            if (classic) {
                message(NOTHING, common, batch);
                return;
            }
            // RFC 7606 wants the prefixes first, so that a router can find them whatever else is wrong.
            byte[] attributes = bytes(all -> {
                attribute(all, OPTIONAL, REACHABLE, value -> {
                    writeFamily(value, update.family())
                            .writeByte(update.nextHops().size() * Family.IPv6.bytes());
                    update.nextHops().forEach(hop -> value.writeBytes(hop.bytes()));
                    value.writeByte(0).writeBytes(batch);
                });
                all.writeBytes(common);
            });
            message(NOTHING, attributes, NOTHING);
        });
    }

    private static void writePath(ByteBuf all, Update.Announce update, boolean withNextHop) {
        Attributes attributes = update.attributes();
        Long as = update.pathAs();
        attribute(all, WELL_KNOWN, ORIGIN, value -> value.writeByte(0));
        attribute(all, WELL_KNOWN, AS_PATH, value -> writeAsPath(value, update, update.largeAs()));
        if (withNextHop) {
            attribute(
                    all,
                    WELL_KNOWN,
                    NEXT_HOP,
                    value -> value.writeBytes(update.nextHops().getFirst().bytes()));
        }
        number(all, OPTIONAL, MED, attributes.med());
        number(all, WELL_KNOWN, LOCAL_PREFERENCE, attributes.localPreference());
        communities(all, COMMUNITIES, attributes, false);
        if (attributes.weight() > 0) {
            attribute(
                    all,
                    OPTIONAL_TRANSITIVE,
                    EXTENDED_COMMUNITIES,
                    value -> value.writeShort(LINK_BANDWIDTH)
                            .writeShort(Frames.smallAs(requireNonNullElse(as, 0L)))
                            .writeFloat(attributes.weight() * BYTES_A_SECOND));
        }
        if (as != null && as != Frames.smallAs(as) && !update.largeAs()) {
            attribute(all, OPTIONAL_TRANSITIVE, LARGE_AS_PATH, value -> writeAsPath(value, update, true));
        }
        communities(all, LARGE_COMMUNITIES, attributes, true);
    }

    private static void writeAsPath(ByteBuf value, Update.Announce update, boolean large) {
        Long as = update.pathAs();
        if (as == null) {
            return;
        }
        int length = 1 + update.attributes().padding();
        value.writeByte(AS_SEQUENCE).writeByte(length);
        for (int hop = 0; hop < length; hop++) {
            if (large) {
                value.writeInt(as.intValue());
            } else {
                value.writeShort(Frames.smallAs(as));
            }
        }
    }

    private static void number(ByteBuf all, int flags, int type, @Nullable Long number) {
        if (number != null) {
            attribute(all, flags, type, value -> value.writeInt(number.intValue()));
        }
    }

    private static void communities(ByteBuf all, int type, Attributes attributes, boolean large) {
        List<Long> parts = attributes.communities().stream()
                .filter(community -> community.isLarge() == large)
                .sorted(Comparator.comparing(RouteCommunity::toString))
                .flatMap(community -> community.parts().stream())
                .toList();
        if (!parts.isEmpty()) {
            attribute(
                    all,
                    OPTIONAL_TRANSITIVE,
                    type,
                    value -> parts.stream()
                            .mapToInt(Long::intValue)
                            .forEach(large ? value::writeInt : value::writeShort));
        }
    }

    private static ByteBuf writeFamily(ByteBuf value, Family family) {
        return value.writeShort(Frames.afi(family)).writeByte(Frames.UNICAST);
    }

    private static void attribute(ByteBuf all, int flags, int type, Consumer<ByteBuf> writer) {
        byte[] value = bytes(writer);
        if (value.length > 0xff) {
            all.writeByte(flags | LONG_LENGTH).writeByte(type).writeShort(value.length);
        } else {
            all.writeByte(flags).writeByte(type).writeByte(value.length);
        }
        all.writeBytes(value);
    }

    private static void inBatches(List<Subnet> prefixes, int attributeBytes, Consumer<byte[]> message) {
        ByteBuf batch = Unpooled.wrappedBuffer(new byte[Frames.LARGEST_BYTES - OVERHEAD_BYTES - attributeBytes])
                .clear();
        for (Subnet prefix : prefixes) {
            int significant = Math.ceilDiv(prefix.prefix(), 8);
            if (!batch.isWritable(1 + significant)) {
                message.accept(ByteBufUtil.getBytes(batch));
                batch.clear();
            }
            batch.writeByte(prefix.prefix()).writeBytes(prefix.range().first().bytes(), 0, significant);
        }
        if (batch.isReadable()) {
            message.accept(ByteBufUtil.getBytes(batch));
        }
    }

    private void message(byte[] withdrawn, byte[] attributes, byte[] announced) {
        Frames.write(
                out,
                Frames.UPDATE,
                () -> out.writeShort(withdrawn.length)
                        .writeBytes(withdrawn)
                        .writeShort(attributes.length)
                        .writeBytes(attributes)
                        .writeBytes(announced));
    }

    private static byte[] bytes(Consumer<ByteBuf> writer) {
        ByteBuf buffer = Unpooled.buffer();
        writer.accept(buffer);
        return ByteBufUtil.getBytes(buffer);
    }
}
