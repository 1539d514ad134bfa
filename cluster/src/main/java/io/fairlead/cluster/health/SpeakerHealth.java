package io.fairlead.cluster.health;

import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.Set;

/** Weighs a speaker's Lease against what its partners say of it, in the same way for the operator and the commands. */
public final class SpeakerHealth {
    private SpeakerHealth() {}

    /** {@code seenAs} is what the speakers that have a Lease say of the node. */
    public static NodeFacts.Health of(boolean hasLease, Set<SpeakerStatus.PeerState> seenAs) {
        if (!hasLease) {
            return isHeard(seenAs) ? NodeFacts.Health.CUT_FROM_API : NodeFacts.Health.SILENT;
        }
        boolean lost = seenAs.contains(SpeakerStatus.PeerState.SpeakerSilent)
                || (!isHeard(seenAs) && seenAs.contains(SpeakerStatus.PeerState.Down));
        return lost ? NodeFacts.Health.DOUBTFUL : NodeFacts.Health.RESPONSIVE;
    }

    /** Whether some partner hears the node, and none has found its speaker gone. */
    public static boolean isHeard(Set<SpeakerStatus.PeerState> seenAs) {
        return (seenAs.contains(SpeakerStatus.PeerState.Up) || seenAs.contains(SpeakerStatus.PeerState.UpWithoutPing))
                && !seenAs.contains(SpeakerStatus.PeerState.SpeakerSilent);
    }

    /** Whether the speaker has stopped renewing its Lease, and is not known to be silent. */
    public static boolean isOutOfTouch(NodeFacts node) {
        return node.health() == NodeFacts.Health.CUT_FROM_API
                || (node.hasLease() && node.fitness().outOfTouchSinceMs() != null);
    }
}
