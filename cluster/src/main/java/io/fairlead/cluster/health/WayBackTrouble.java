package io.fairlead.cluster.health;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Nodes from which an address's replies may not get back to a client.
 *
 * @param command cures it on each of the nodes. The finding's message leads up to it.
 */
public record WayBackTrouble(Finding finding, @Nullable String command) {
    /** Whether it is the same trouble that the Announced condition tells of with this reason. */
    public static boolean isToldBy(String reason) {
        return reason.equals(Reason.NoWayBack.name()) || reason.equals(Reason.AnnouncedToSubnetOnly.name());
    }

    String inOneText() {
        return command == null ? finding.message() : finding.message() + " `" + command + "`";
    }
}
