package io.fairlead.bgp;

import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.Standing;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one router.
 *
 * @param bfd null if BFD is not asked for, or has not begun
 */
public record PeerReport(Standing session, @Nullable Bfd bfd) {
    /**
     * What is known of BFD.
     *
     * @param multihop whether its packets go to the port for several hops
     * @param trouble why it cannot run, for people
     */
    public record Bfd(
            BfdState state, boolean multihop, @Nullable String trouble) {}
}
