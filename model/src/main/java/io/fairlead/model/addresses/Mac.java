package io.fairlead.model.addresses;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** An Ethernet address, in the low 48 bits. */
public record Mac(long bits) {
    public static final Mac BROADCAST = new Mac(0xffff_ffff_ffffL);
    public static final Mac ZERO = new Mac(0);
    private static final HexFormat COLONS = HexFormat.ofDelimiter(":");

    public static Mac parse(String text) {
        return of(COLONS.parseHex(text));
    }

    public static Mac of(byte[] bytes) {
        if (bytes.length != 6) {
            throw new IllegalArgumentException("a MAC address has 6 bytes, not " + bytes.length);
        }
        return new Mac(new BigInteger(1, bytes).longValue());
    }

    /** Broadcast or multicast. */
    public boolean isGroup() {
        return (bits & (1L << 40)) != 0;
    }

    @Override
    public String toString() {
        return COLONS.formatHex(ByteBuffer.allocate(8).putLong(bits).array(), 2, 8);
    }
}
