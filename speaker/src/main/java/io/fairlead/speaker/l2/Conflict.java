package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Mac;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The machine, if any, that answers for an address without being its speaker. */
final class Conflict {
    private final Consumer<String> log;
    private @Nullable Mac mac;
    private boolean inDoubt;

    Conflict(Consumer<String> log) {
        this.log = log;
    }

    @Nullable
    Mac mac() {
        return mac;
    }

    /**
     * The first machine stays on record until it falls silent, or several would make the report flap. Returns whether
     * this is the one.
     */
    boolean heard(Mac sender) {
        if (mac == null) {
            log.accept(sender + " answers for it too");
            mac = sender;
        }
        inDoubt &= !sender.equals(mac);
        return sender.equals(mac);
    }

    /** Begins a round of probes, which the machine must answer to stay on record. */
    void question() {
        inDoubt = true;
    }

    /** Ends that round. */
    void settle() {
        if (inDoubt && mac != null) {
            log.accept(mac + " no longer answers for it");
            mac = null;
        }
        inDoubt = false;
    }

    void forget() {
        mac = null;
    }
}
