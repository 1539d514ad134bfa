package io.fairlead.proxy.http;

import io.netty.util.AsciiString;
import java.util.List;

/** What holds for every version of HTTP. */
public final class HttpRules {
    public static final AsciiString FORWARDED_FOR = AsciiString.cached("x-forwarded-for");

    /** A guess at what a parsed header costs beyond its text. */
    public static final int BYTES_PER_HEADER = 96;

    private HttpRules() {}

    /** The client's address comes last, after whatever the client itself claimed. */
    public static CharSequence forwardedFor(List<? extends CharSequence> claimed, CharSequence client) {
        return claimed.isEmpty() ? client : String.join(", ", claimed) + ", " + client;
    }
}
