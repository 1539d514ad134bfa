package io.fairlead.cli;

import java.util.Locale;

/** A way from this machine to a Service's pods. */
public enum WayToPods {
    NODE_PORTS("through NodePorts"),
    API_SERVER("through the API server");

    private final String phrase;

    WayToPods(String phrase) {
        this.phrase = phrase;
    }

    /** As the Service's condition has it. */
    public String phrase() {
        return phrase;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
