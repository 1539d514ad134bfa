package io.fairlead.api;

import java.util.stream.Stream;

/**
 * A condition without its time stamp: what is so, and why.
 *
 * @param warning whether it needs the user's attention
 */
public record Finding(String type, boolean holds, String reason, String message, boolean warning) {
    public static Finding of(String type, Reason reason, String message) {
        return new Finding(type, reason.holds(), reason.name(), message, reason.warns());
    }

    /** Reads a condition. Whether it needs attention is not stored, but follows from its reason. */
    public static Finding stored(String type, String status, String reason, String message) {
        boolean holds = "True".equals(status);
        boolean warning = Stream.of(Reason.values())
                .filter(each -> each.name().equals(reason))
                .findFirst()
                .map(Reason::warns)
                .orElse(!holds);
        return new Finding(type, holds, reason, message, warning);
    }

    public Finding withMessage(String other) {
        return new Finding(type, holds, reason, other, warning);
    }

    /**
     * Whether it makes its object unhealthy. A wait for an address needs no cure, and so warns nobody. But until it
     * ends, the Service lacks that address.
     */
    public boolean countsAsFault() {
        return !holds && (warning || type.equals(Names.ADDRESS_ASSIGNED));
    }

    public String status() {
        return holds ? "True" : "False";
    }
}
