package io.fairlead.cli.init;

import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Subnet;

/** Spells one of a pool's addresses as the CRD accepts it. */
final class PoolEntry {
    private PoolEntry() {}

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static String normalise(String typed) {
        return typed.contains("/")
                ? Subnet.parse(typed).toString()
                : AddressRange.parse(typed).toString();
    }
}
