package io.fairlead.model.conditions;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;

/** Which conditions make their object unhealthy. The commands and the health metric all take this from here. */
public final class Faults {
    private Faults() {}

    /** A wait for an address needs no cure, and so warns nobody. But until it ends, the Service lacks that address. */
    public static boolean includes(Finding condition) {
        return !condition.holds() && (condition.warning() || condition.type().equals(Names.ADDRESS_ASSIGNED));
    }
}
