package io.fairlead.model.text;

import java.nio.channels.ClosedChannelException;
import java.util.Collection;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Makes text from users and servers safe to put in a message or a log line. */
public final class Text {
    private static final int MAX_QUOTED = 100;

    private Text() {}

    public static String quote(String text) {
        return '"' + oneLine(text, MAX_QUOTED) + '"';
    }

    /** The name of an object as Kubernetes spells it, from one as a user typed it. */
    public static String name(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    public static String oneLine(String text, int maxLength) {
        String shown = text.length() > maxLength ? text.substring(0, maxLength) + "..." : text;
        return shown.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", " ");
    }

    /** The innermost cause of a failure, which is the one that a reader can act on. */
    public static String cause(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = root.getMessage();
        if (message != null) {
            // fabric8 appends a dump of the server's Status object, which repeats the message.
            return oneLine(message.replaceFirst("(?s) Received status: .*", ""), 500);
        }
        return switch (root) {
            case TimeoutException _ -> "no answer in time";
            case ClosedChannelException _ -> "the connection was refused or closed";
            default -> root.getClass().getSimpleName();
        };
    }

    /** The first few names, and how many more there are. */
    public static String some(Collection<String> names) {
        return some(names, 6);
    }

    public static String some(Collection<String> names, int shown) {
        String first = names.stream().limit(shown).collect(Collectors.joining(", "));
        return names.size() > shown ? first + " and " + (names.size() - shown) + " more" : first;
    }
}
