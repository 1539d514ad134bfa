package io.fairlead.model.addresses;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.text.Text;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The addresses from {@code first} to {@code last}, both included. */
public record AddressRange(Ip first, Ip last) {
    /**
     * Reads a pool entry: a CIDR, a range or one address. Throws {@link IllegalArgumentException} with a message for
     * the user.
     */
    public static AddressRange parse(String typed) {
        String[] ends = typed.split("-", -1);
        if (ends.length == 1) {
            return typed.contains("/") ? Subnet.parse(typed).range() : of(Ip.parse(typed));
        }
        if (ends.length != 2) {
            throw new IllegalArgumentException(Text.quote(typed) + " has more than one dash");
        }
        Ip first = Ip.parse(ends[0]);
        Ip last = Ip.parse(ends[1]);
        if (first.family() != last.family()) {
            throw new IllegalArgumentException(Text.quote(typed) + " mixes IPv4 and IPv6; give each its own entry");
        }
        if (first.compareTo(last) > 0) {
            throw new IllegalArgumentException(
                    Text.quote(typed) + " ends before it starts; write " + last + "-" + first);
        }
        return new AddressRange(first, last);
    }

    /** As {@link #parse}, but a CIDR with host bits starts at the address that was typed. */
    public static AddressRange parseFromTyped(String typed) {
        AddressRange whole = parse(typed);
        return typed.contains("/") ? new AddressRange(Subnet.parse(typed).address(), whole.last) : whole;
    }

    /** How a pool reads an entry that is a CIDR with host bits, and how to say it plainly. Empty for any other. */
    public static Optional<String> remarkOnHostBits(String typed) {
        AddressRange read = parseFromTyped(typed);
        return read.equals(parse(typed))
                ? Optional.empty()
                : Optional.of(
                        "%s has host bits set, so it is read as %s, and a lower address goes only to a Service that asks for it. Write that range, or %s for the whole network."
                                .formatted(
                                        Text.quote(typed),
                                        read,
                                        Subnet.parse(typed).network()));
    }

    public static AddressRange of(Ip only) {
        return new AddressRange(only, only);
    }

    public Family family() {
        return first.family();
    }

    public BigInteger size() {
        return last.value().subtract(first.value()).add(BigInteger.ONE);
    }

    public boolean contains(Ip address) {
        return first.compareTo(address) <= 0 && address.compareTo(last) <= 0;
    }

    public boolean contains(AddressRange other) {
        return contains(other.first) && contains(other.last);
    }

    /** The fewest CIDRs that cover exactly these addresses. */
    public List<Subnet> asPrefixes() {
        return Stream.of(first.parsed().spanWithPrefixBlocks(last.parsed()))
                .map(block -> new Subnet(
                        Ip.of(block.getBytes()), requireNonNullElse(block.getNetworkPrefixLength(), family().bits())))
                .toList();
    }

    public boolean overlaps(AddressRange other) {
        return contains(other.first) || other.contains(first);
    }

    @Override
    public String toString() {
        return first.equals(last) ? first.toString() : first + "-" + last;
    }
}
