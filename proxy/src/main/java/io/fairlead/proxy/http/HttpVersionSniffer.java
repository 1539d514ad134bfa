package io.fairlead.proxy.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells HTTP/1, HTTP/2 and all else apart by the first bytes, and makes way for the right session. */
public final class HttpVersionSniffer extends ConnectionHandler {
    /** What a client speaks. */
    public enum Speech {
        HTTP1,
        HTTP2,
        /** Such as TLS. */
        OTHER
    }

    private static final String HTTP2_START = "PRI * HTTP/2";
    private static final String METHOD = "[-!#$%&'*+.^_`|~0-9A-Za-z]++\\s";

    /**
     * All that a lenient pod might take for a request, since that would reach it with an X-Forwarded-For of the
     * client's choosing. Some skip control bytes first. TLS begins with those too, so there the version must follow.
     */
    private static final Pattern REQUEST =
            Pattern.compile("\\s*+" + METHOD + "|[\\x00-\\x20\\x7f]++" + METHOD + "[^\\x00\\n]*?(?i:HTTP/)");

    private static final int LONGEST_START = 256;

    private final Client client;
    private final Consumer<Speech> startSession;
    private String earlier = "";

    public HttpVersionSniffer(Client client, Consumer<Speech> startSession) {
        this.client = client;
        this.startSession = startSession;
    }

    /** Null while more bytes could change the answer. */
    private static @Nullable Speech recognise(String start) {
        if (start.startsWith(HTTP2_START)) {
            return Speech.HTTP2;
        }
        if (HTTP2_START.startsWith(start)) {
            return null;
        }
        Matcher request = REQUEST.matcher(start);
        if (request.lookingAt()) {
            return Speech.HTTP1;
        }
        if (!request.hitEnd()) {
            return Speech.OTHER;
        }
        return start.length() < LONGEST_START ? null : Speech.HTTP1;
    }

    public void start() {
        client.channel.pipeline().addLast(this);
        expireIn(client.timeouts.requestHead());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        int count = Math.min(bytes.readableBytes(), LONGEST_START - earlier.length());
        String start = earlier + bytes.toString(bytes.readerIndex(), count, ISO_8859_1);
        Speech speech = recognise(start);
        if (speech == null) {
            earlier = start;
            bytes.release();
            return;
        }
        startSession.accept(speech);
        context.pipeline().remove(this);
        if (!earlier.isEmpty()) {
            context.fireChannelRead(Unpooled.wrappedBuffer(earlier.getBytes(ISO_8859_1)));
        }
        context.fireChannelRead(bytes);
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        client.service.count(Rejection.TIMEOUT);
        context.close();
    }
}
