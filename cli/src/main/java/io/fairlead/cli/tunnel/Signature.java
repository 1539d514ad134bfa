package io.fairlead.cli.tunnel;

import java.util.Optional;
import java.util.regex.Pattern;

/** Ends each condition that a tunnel writes, so that people, and later tunnels, can tell whose it is. */
public final class Signature {
    private static final Pattern SIGNED = Pattern.compile("\\(fairlead tunnel on ([^ ()]+)\\)$");

    private Signature() {}

    public static String sign(String message, String host) {
        return message + " (fairlead tunnel on " + host + ")";
    }

    /** The machine that signed the message. */
    public static Optional<String> read(String message) {
        return SIGNED.matcher(message).results().map(match -> match.group(1)).findFirst();
    }
}
