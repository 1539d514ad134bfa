package io.fairlead.proxy.http;

import static io.netty.handler.codec.http.HttpHeaderNames.AUTHORIZATION;
import static io.netty.handler.codec.http.HttpHeaderNames.PROXY_AUTHENTICATE;
import static io.netty.handler.codec.http.HttpHeaderNames.PROXY_AUTHORIZATION;
import static io.netty.handler.codec.http.HttpHeaderNames.WWW_AUTHENTICATE;

import io.netty.util.AsciiString;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * Recognises a login that a pod may bind to its connection, as with NTLM and Negotiate. A wrong yes only keeps a
 * client with one pod, so every scheme counts that is not known to stand by itself in each request.
 */
public final class Logins {
    private static final Set<String> PER_REQUEST = Set.of(
            "apikey",
            "api-key",
            "aws",
            "aws4-hmac-sha256",
            "basic",
            "bearer",
            "digest",
            "dpop",
            "hawk",
            "jwt",
            "key",
            "oauth",
            "sharedkey",
            "signature",
            "token");

    /** A message's values for a header. */
    public interface Headers extends Function<AsciiString, List<? extends CharSequence>> {}

    private Logins() {}

    public static boolean offeredIn(Headers request) {
        return binds(request.apply(AUTHORIZATION), false) || binds(request.apply(PROXY_AUTHORIZATION), false);
    }

    public static boolean demandedIn(Headers response) {
        return binds(response.apply(WWW_AUTHENTICATE), true) || binds(response.apply(PROXY_AUTHENTICATE), true);
    }

    /** One word is a scheme in a challenge, and a bare key in a request. */
    private static boolean binds(List<? extends CharSequence> values, boolean challenge) {
        for (CharSequence value : values) {
            String text = value.toString().strip();
            int end = 0;
            while (end < text.length() && text.charAt(end) > ' ' && text.charAt(end) != ',') {
                end++;
            }
            if ((challenge || end < text.length())
                    && !PER_REQUEST.contains(text.substring(0, end).toLowerCase(Locale.ROOT))) {
                return true;
            }
        }
        return false;
    }
}
