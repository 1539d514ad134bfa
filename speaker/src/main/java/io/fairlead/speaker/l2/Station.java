package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Mac;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all of one node's addresses and segments share.
 *
 * @param heardBefore the partners' MACs that this node had heard before it restarted
 */
record Station(
        String node,
        Timing timing,
        Effects effects,
        Partners partners,
        Holdings holdings,
        Agenda agenda,
        OwnNode self,
        Set<Mac> heardBefore) {
    boolean is(@Nullable String name) {
        return node.equals(name);
    }

    boolean isUnfit() {
        return self.unfit;
    }
}
