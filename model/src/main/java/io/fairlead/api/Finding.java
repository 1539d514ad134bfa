package io.fairlead.api;

/**
 * A condition without its time stamp: what is so, and why.
 *
 * @param warning whether it needs the user's attention
 */
public record Finding(String type, boolean holds, String reason, String message, boolean warning) {
    public static Finding of(String type, Reason reason, String message) {
        return new Finding(type, reason.holds(), reason.name(), message, reason.warns());
    }

    public String status() {
        return holds ? "True" : "False";
    }
}
