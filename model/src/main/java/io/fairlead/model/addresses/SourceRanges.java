package io.fairlead.model.addresses;

import java.util.ArrayList;
import java.util.List;

/** Reads loadBalancerSourceRanges as kube-proxy does, which takes more spellings than a pool may have. */
public final class SourceRanges {
    private static final int MAPPED_PREFIX = 96;

    private SourceRanges() {}

    public static List<Subnet> parse(List<String> typed) {
        List<Subnet> ranges = new ArrayList<>();
        for (String range : typed) {
            try {
                ranges.add(parse(range));
            } catch (IllegalArgumentException unreadable) {
                // kube-proxy leaves it out too.
            }
        }
        return List.copyOf(ranges);
    }

    /** Ranges restrict only the families that they name. */
    public static boolean admit(List<Subnet> ranges, Ip client) {
        return ranges.stream().noneMatch(range -> range.address().family() == client.family())
                || ranges.stream().anyMatch(range -> range.contains(client));
    }

    /** A number with leading zeros is decimal, and an IPv4-mapped range is one of IPv4. */
    private static Subnet parse(String typed) {
        String range = Ip.withoutLeadingZeros(typed.strip());
        String[] parts = range.split("/", 2);
        Ip address = Ip.parse(parts[0]);
        return address.family() == Family.IPv4 && range.contains(":") && parts.length == 2
                ? Subnet.parse(address + "/" + (Integer.parseInt(parts[1]) - MAPPED_PREFIX))
                : Subnet.parse(range);
    }
}
