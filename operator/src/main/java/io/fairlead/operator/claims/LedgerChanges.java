package io.fairlead.operator.claims;

import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has happened in the {@link Ledger} since somebody last asked. */
public final class LedgerChanges {
    public final List<Claim> claims = new ArrayList<>();

    /** The nodes that have delivered a report which they owed. */
    public final Set<String> reported = new HashSet<>();

    /** The holders that a standby has taken over from. */
    public final Set<String> displaced = new HashSet<>();

    /** Whether something that a waiting Service wants may have become possible. */
    public boolean freed;

    /** Whether an address has been found on another machine, or no longer is, while BGP is in use. */
    public boolean strangers;

    /** Whether a port on the nodes has been taken or given up. */
    public boolean ports;

    /** Whether something has changed that may concern every Service on the nodes' own addresses. */
    public boolean onNodes;

    void noteStored(@Nullable Claim before, Claim after) {
        claims.add(after);
        freed |= before == null
                ? after.firstOwner().sharingKey() != null
                : !before.spec().services().equals(after.spec().services());
        Placement placement = after.spec().placement();
        String holder = placement.holder();
        if (holder != null
                && !holder.equals(placement.announcers(after.status()).holder())) {
            displaced.add(holder);
        }
        String reporter = placement.reporter();
        if (before != null
                && before.awaitsReport()
                && !after.awaitsReport()
                && reporter != null
                && reporter.equals(before.spec().placement().reporter())) {
            reported.add(reporter);
        }
    }
}
