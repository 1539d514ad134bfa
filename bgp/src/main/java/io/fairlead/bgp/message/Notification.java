package io.fairlead.bgp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.text.Text;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The last message of a session, which says why it ends.
 *
 * @param data what the standard adds for this error, or the text of a shutdown after its length
 */
public record Notification(int code, int subcode, List<Byte> data) implements Message {
    public static final Notification NOT_SYNCHRONIZED = of(1, 1);
    public static final Notification MALFORMED_OPEN = of(2, 0);
    public static final Notification BAD_PEER_AS = of(2, 2);
    public static final Notification BAD_ROUTER_ID = of(2, 3);
    public static final Notification UNSUPPORTED_PARAMETER = of(2, 4);
    public static final Notification BAD_HOLD_TIME = of(2, 6);
    public static final Notification UNSUPPORTED_CAPABILITY = of(2, 7);
    public static final Notification HOLD_TIME_OVER = of(4, 0);
    public static final Notification OUT_OF_TURN = of(5, 0);
    public static final Notification SHUTDOWN = of(6, 2);
    public static final Notification PEER_REMOVED = of(6, 3);
    public static final Notification CONNECTION_REJECTED = of(6, 5);
    public static final Notification SETTINGS_CHANGED = of(6, 6);
    public static final Notification COLLISION = of(6, 7);
    public static final Notification BFD_DOWN = of(6, 10);

    /** For each code, its meaning and then those of its subcodes. */
    private static final List<List<String>> MEANINGS = List.of(
            List.of(
                    "a message's header is wrong",
                    "the stream is out of step",
                    "a message has the wrong length",
                    "a message is of an unknown type"),
            List.of(
                    "the OPEN message is wrong",
                    "the BGP version is not supported",
                    "the AS number is not the one expected",
                    "the router ID is not acceptable",
                    "an optional parameter is not supported",
                    "authentication failed",
                    "the hold time is not acceptable",
                    "a capability is missing or not supported"),
            List.of("an UPDATE message is wrong"),
            List.of("the hold time passed with no message"),
            List.of("a message came out of turn"),
            List.of(
                    "the session was ended",
                    "the limit on prefixes was reached",
                    "an administrator shut the session down",
                    "the peer was removed from the configuration",
                    "an administrator reset the session",
                    "the connection was rejected",
                    "the configuration changed",
                    "another connection already carries this session",
                    "resources ran out",
                    "the session was reset for good",
                    "BFD found the path to be down"));

    public static Notification of(int code, int subcode, int... data) {
        return new Notification(
                code, subcode, IntStream.of(data).mapToObj(each -> (byte) each).toList());
    }

    /** Whether it has the other's code and subcode. */
    public boolean is(Notification other) {
        return code == other.code && subcode == other.subcode;
    }

    /** In words, and safe to put in a status or a log line. */
    public String describe() {
        List<String> meanings =
                code >= 1 && code <= MEANINGS.size() ? MEANINGS.get(code - 1) : List.of("an unknown error");
        return "%s (NOTIFICATION %d/%d)%s"
                .formatted(meanings.get(subcode < meanings.size() ? subcode : 0), code, subcode, farewell());
    }

    /** RFC 9003. */
    private String farewell() {
        int length = code == 6 && (subcode == 2 || subcode == 4) && !data.isEmpty()
                ? Byte.toUnsignedInt(data.getFirst())
                : 0;
        if (length == 0 || length >= data.size()) {
            return "";
        }
        byte[] text = new byte[length];
        for (int i = 0; i < length; i++) {
            text[i] = data.get(i + 1);
        }
        return ", saying " + Text.quote(new String(text, UTF_8));
    }
}
