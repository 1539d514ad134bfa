package io.fairlead.proxy.http1;

import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.HOST;
import static io.netty.handler.codec.http.HttpHeaderNames.TRANSFER_ENCODING;
import static io.netty.handler.codec.http.HttpHeaderNames.UPGRADE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.AsciiString;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a proxy must reject, remove and add in HTTP/1 messages (RFC 9110 section 7.6, RFC 9112 section 6). */
final class Http1Rules {
    private static final AsciiString KEEP_ALIVE = AsciiString.cached("keep-alive");
    private static final AsciiString PROXY_CONNECTION = AsciiString.cached("proxy-connection");

    /** A sender could otherwise strip these by naming them in Connection, and change where a message ends. */
    private static final Set<String> NEVER_STRIPPED =
            Set.of("content-length", "transfer-encoding", "host", "upgrade", "te");

    private static final Set<HttpMethod> SAFE_METHODS = Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS);

    private Http1Rules() {}

    /** The status with which to reject a request, or null if it may pass. */
    static @Nullable HttpResponseStatus objection(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return switch (request.decoderResult().cause()) {
                case TooLongHttpLineException _ -> HttpResponseStatus.REQUEST_URI_TOO_LONG;
                case TooLongHttpHeaderException _ -> HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE;
                default -> HttpResponseStatus.BAD_REQUEST;
            };
        }
        if (!isHttp11(request) && !request.protocolVersion().equals(HttpVersion.HTTP_1_0)) {
            return HttpResponseStatus.HTTP_VERSION_NOT_SUPPORTED;
        }
        if (request.method().equals(HttpMethod.CONNECT)) {
            return HttpResponseStatus.NOT_IMPLEMENTED;
        }
        int hosts = count(request.headers(), HOST);
        boolean ambiguous = hosts > 1
                || (hosts == 0 && isHttp11(request))
                || !clearlyFramed(request)
                // For an early draft of WebSocket, Netty reads a body that no header announces.
                || request.headers().contains(HttpHeaderNames.SEC_WEBSOCKET_KEY1);
        return ambiguous ? HttpResponseStatus.BAD_REQUEST : null;
    }

    static boolean clearlyFramed(HttpMessage message) {
        HttpHeaders headers = message.headers();
        String coding = headers.get(TRANSFER_ENCODING);
        return coding == null
                || (isHttp11(message)
                        && HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(coding)
                        && count(headers, TRANSFER_ENCODING) == 1
                        && !headers.contains(CONTENT_LENGTH));
    }

    static boolean isHttp11(HttpMessage message) {
        return message.protocolVersion().equals(HttpVersion.HTTP_1_1);
    }

    /** Removes what concerns only the connection that a message came on. Returns whether that stays open. */
    static boolean stripConnectionHeaders(HttpMessage message) {
        HttpHeaders headers = message.headers();
        boolean close = false;
        boolean keepAlive = isHttp11(message);
        if (headers.contains(CONNECTION)) {
            for (String value : headers.getAll(CONNECTION)) {
                if (KEEP_ALIVE.contentEqualsIgnoreCase(value)) {
                    keepAlive = true;
                    continue;
                }
                for (String token : value.split(",", -1)) {
                    String name = token.strip().toLowerCase(Locale.ROOT);
                    close |= name.equals("close");
                    keepAlive |= name.equals("keep-alive");
                    if (!name.isEmpty() && !NEVER_STRIPPED.contains(name)) {
                        headers.remove(name);
                    }
                }
            }
            headers.remove(CONNECTION);
        }
        headers.remove(KEEP_ALIVE).remove(PROXY_CONNECTION);
        return keepAlive && !close;
    }

    /** An upgrade to h2c is not passed on: it would tie all later requests to one pod, unseen. */
    static boolean asksForUpgrade(HttpRequest request) {
        HttpHeaders headers = request.headers();
        return headers.contains(UPGRADE)
                && isHttp11(request)
                && headers.containsValue(CONNECTION, HttpHeaderValues.UPGRADE, true)
                && !headers.containsValue(UPGRADE, "h2c", true);
    }

    /** Whether the head is the whole request, and sending it twice changes nothing (RFC 9110 section 9.2). */
    static boolean repeatable(HttpRequest request) {
        HttpHeaders headers = request.headers();
        return SAFE_METHODS.contains(request.method())
                && !headers.contains(TRANSFER_ENCODING)
                && headers.get(CONTENT_LENGTH, "0").equals("0");
    }

    static FullHttpResponse ownResponse(HttpResponseStatus status, Rejection why) {
        ByteBuf body = Unpooled.wrappedBuffer(("Fairlead: " + why.explanation() + ".\n").getBytes(US_ASCII));
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body);
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                .setInt(CONTENT_LENGTH, body.readableBytes())
                .set(CONNECTION, HttpHeaderValues.CLOSE);
        return response;
    }

    private static int count(HttpHeaders headers, AsciiString name) {
        int count = 0;
        for (var values = headers.valueCharSequenceIterator(name); values.hasNext(); values.next()) {
            count++;
        }
        return count;
    }
}
