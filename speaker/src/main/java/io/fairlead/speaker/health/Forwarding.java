package io.fairlead.speaker.health;

/** What a node itself knows of whether it passes traffic on to pods. */
public enum Forwarding {
    /** Its service proxy has not been seen at work yet, and after a boot has written no rule. */
    NOT_YET,
    WORKS,
    /** The proxy has failed for longer than a restart takes. */
    STOPPED
}
