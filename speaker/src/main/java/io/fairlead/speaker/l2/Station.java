package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Mac;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What all of one node's addresses and segments share.
 *
 * @param unfit whether this node's service proxy has failed
 * @param heardBefore the partners' MACs that this node had heard before it restarted
 */
record Station(
        String node,
        Timing timing,
        Effects effects,
        Partners partners,
        Holdings holdings,
        Agenda agenda,
        BooleanSupplier unfit,
        Set<Mac> heardBefore) {
    boolean is(@Nullable String name) {
        return node.equals(name);
    }

    boolean isUnfit() {
        return unfit.getAsBoolean();
    }
}
