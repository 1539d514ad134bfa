package io.fairlead.model.addresses;

import java.math.BigInteger;

/** The two halves of an IPv6 address: the LAN's prefix, and the suffix that stays when the prefix changes. */
public final class Suffixes {
    private static final int BITS = 64;
    private static final BigInteger MASK = BigInteger.ONE.shiftLeft(BITS).subtract(BigInteger.ONE);
    private static final Subnet GLOBAL = Subnet.parse("2000::/3");

    private Suffixes() {}

    /** Whether it is in a prefix that a provider gives, and may change. */
    public static boolean isGlobal(Ip address) {
        return GLOBAL.contains(address);
    }

    /** Whether it is written with no prefix, as ::100 is. */
    public static boolean isSuffix(Ip address) {
        return address.family() == Family.IPv6 && address.value().bitLength() <= BITS;
    }

    public static Ip of(Ip address) {
        return new Ip(address.family(), address.value().and(MASK));
    }

    public static Subnet prefixOf(Ip address) {
        return new Subnet(address, BITS).network();
    }

    /** The address in this prefix that ends as the given one does. */
    public static Ip within(Subnet prefix, Ip address) {
        return prefix.address().plus(of(address).value());
    }

    public static AddressRange within(Subnet prefix, AddressRange suffixes) {
        return new AddressRange(within(prefix, suffixes.first()), within(prefix, suffixes.last()));
    }
}
