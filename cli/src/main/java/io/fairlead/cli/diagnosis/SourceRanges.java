package io.fairlead.cli.diagnosis;

import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.List;

/** Reads loadBalancerSourceRanges. */
public final class SourceRanges {
    private SourceRanges() {}

    /** A range that cannot be read is left out, as kube-proxy leaves it out. */
    public static List<Subnet> parse(List<String> typed) {
        List<Subnet> ranges = new ArrayList<>();
        for (String range : typed) {
            try {
                ranges.add(Subnet.parse(range));
            } catch (IllegalArgumentException unreadable) {
                // The API server admits leading zeros, which have no one meaning.
            }
        }
        return List.copyOf(ranges);
    }
}
