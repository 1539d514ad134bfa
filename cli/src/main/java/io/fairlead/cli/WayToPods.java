package io.fairlead.cli;

import java.util.Locale;

/** A way from this machine to a Service's pods. */
public enum WayToPods {
    NODE_PORTS,
    API_SERVER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
