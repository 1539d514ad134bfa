package io.fairlead.proxy.http2;

import static io.fairlead.proxy.http.HttpRules.FORWARDED_FOR;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Dispatch;
import io.fairlead.proxy.core.Pipe;
import io.fairlead.proxy.http.HttpRules;
import io.fairlead.proxy.http.Logins;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One HTTP/2 stream from a client, and the stream to the pod that serves it. */
final class Http2Exchange extends ConnectionHandler implements Dispatch.Caller<Http2StreamChannel> {
    private static final int WINDOW_BYTES = Http2CodecUtil.DEFAULT_WINDOW_SIZE;
    private static final String GRPC_UNAVAILABLE = "14";

    /** In order, though any may lead straight to the last. The request's body ends by itself, in any of them. */
    private sealed interface State {
        record AwaitingHeaders() implements State {}

        record SeekingPod() implements State {}

        sealed interface Linked extends State {
            Http2StreamChannel pod();
        }

        record AwaitingResponse(Http2StreamChannel pod) implements Linked {}

        record Responding(Http2StreamChannel pod) implements Linked {}

        record Over() implements State {}
    }

    private final Client client;
    private final Http2Pool pool;
    private final Http2StreamChannel stream;
    private final Dispatch<Http2StreamChannel> dispatch;

    private final Pipe toPod;
    private final Pipe toClient;
    private final long startNanos = System.nanoTime();
    private State state = new State.AwaitingHeaders();
    private boolean grpc;
    private boolean logsIn;
    private boolean requestComplete;

    Http2Exchange(Client client, Http2Pool pool, Http2StreamChannel stream) {
        this.client = client;
        this.pool = pool;
        this.stream = stream;
        dispatch = client.newDispatch(this, Http2StreamChannel::close);

        toPod = new Pipe(client, stream, null, WINDOW_BYTES);
        toClient = new Pipe(client, null, stream, Limits.POD_STREAM_WINDOW_BYTES);
    }

    private void begin(Http2HeadersFrame frame) {
        state = new State.SeekingPod();
        Http2Headers headers = frame.headers();
        CharSequence type = headers.get(HttpHeaderNames.CONTENT_TYPE);
        grpc = type != null && type.toString().startsWith("application/grpc");
        logsIn = Logins.offeredIn(headers::getAll);
        String address = NetUtil.toAddressString(client.source.getAddress());
        headers.set(FORWARDED_FOR, HttpRules.forwardedFor(headers.getAll(FORWARDED_FOR), address));
        requestComplete = forward(frame, toPod);
        if (client.service.admit(client.source.getAddress(), true)) {
            stream.closeFuture().addListener(_ -> client.service.leave());
            Target login = pool.login();
            if (login == null) {
                dispatch.start();
            } else {
                dispatch.startOn(login);
            }
        } else {
            rejected(Rejection.CONNECTION_LIMIT);
        }
    }

    /** A frame belongs to its stream, so its content goes on in a new one. Returns whether it is the last. */
    private static boolean forward(Object frame, Pipe pipe) {
        switch (frame) {
            case Http2HeadersFrame headers -> {
                int cost = 0;
                for (Map.Entry<CharSequence, CharSequence> header : headers.headers()) {
                    cost += header.getKey().length() + header.getValue().length() + HttpRules.BYTES_PER_HEADER;
                }
                pipe.send(new DefaultHttp2HeadersFrame(headers.headers(), headers.isEndStream()), cost + 1);
                return headers.isEndStream();
            }
            case Http2DataFrame data -> {
                pipe.send(new DefaultHttp2DataFrame(data.content(), data.isEndStream()));
                return data.isEndStream();
            }
            default -> {
                ReferenceCountUtil.release(frame);
                return false;
            }
        }
    }

    @Override
    public Future<Http2StreamChannel> connect(Target target, Duration timeout) {
        return pool.openStream(target, timeout);
    }

    @Override
    public void connected(Http2StreamChannel opened) {
        state = new State.AwaitingResponse(opened);
        if (logsIn) {
            pool.keepTo(opened);
        }
        opened.pipeline().addLast(new PodSide());
        toClient.readFrom(opened);
        toPod.writeTo(opened);
        flushRequest();
    }

    /** While more may come, a stall must be seen at once, or the codec would go on widening the client's window. */
    private void flushRequest() {
        if (requestComplete) {
            toPod.flushSoon();
        } else {
            toPod.flush();
        }
    }

    @Override
    public void rejected(Rejection why) {
        answer(HttpResponseStatus.SERVICE_UNAVAILABLE, why);
    }

    private void fail(HttpResponseStatus status, Rejection why) {
        client.service.count(why);
        if (state instanceof State.Responding || state instanceof State.Over) {
            reset(Http2Error.INTERNAL_ERROR.code());
        } else {
            answer(status, why);
        }
    }

    private void answer(HttpResponseStatus status, Rejection why) {
        client.service.meter.responded(status.code());
        Http2Headers headers = new DefaultHttp2Headers().status(status.codeAsText());
        if (grpc) {
            headers.status(HttpResponseStatus.OK.codeAsText())
                    .set(HttpHeaderNames.CONTENT_TYPE, "application/grpc")
                    .set("grpc-status", GRPC_UNAVAILABLE)
                    .set("grpc-message", "Fairlead: " + why.explanation());
        }
        toClient.send(new DefaultHttp2HeadersFrame(headers, true));
        responseEnded();
    }

    private void responseEnded() {
        end();
        toClient.whenWrittenSoon(() -> {
            if (!requestComplete) {
                reset(Http2Error.NO_ERROR.code());
            }
        });
    }

    private void reset(long code) {
        end();
        if (stream.isActive()) {
            stream.writeAndFlush(new DefaultHttp2ResetFrame(code));
        }
    }

    private void end() {
        if (state instanceof State.Over) {
            return;
        }
        if (state instanceof State.Linked linked) {
            // Later, when the codec has finished with the pod's last frame, and no reset is needed.
            client.loop.execute(linked.pod()::close);
        }
        state = new State.Over();
        toPod.discard();
        dispatch.finish();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        if (state instanceof State.AwaitingHeaders && frame instanceof Http2HeadersFrame headers) {
            begin(headers);
        } else {
            requestComplete |= forward(frame, toPod);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        flushRequest();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {

        end();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        ConnectionHandler.logIfUnexpected(failure);
        client.service.count(Blame.forUnreadable(failure));
        reset(Http2Error.PROTOCOL_ERROR.code());
    }

    private final class PodSide extends ConnectionHandler {
        private @Nullable Long podsError;

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            if (state instanceof State.AwaitingResponse(var pod)) {
                state = new State.Responding(pod);
            }
            if (state instanceof State.Over) {
                ReferenceCountUtil.release(frame);
                return;
            }
            if (frame instanceof Http2HeadersFrame head) {
                measure(head.headers().status());
                if (Logins.demandedIn(head.headers()::getAll)) {
                    pool.keepTo((Http2StreamChannel) context.channel());
                }
            }
            if (forward(frame, toClient)) {
                responseEnded();
            }
        }

        /** Trailers have no status, and an interim response is not the answer yet. */
        private void measure(@Nullable CharSequence status) {
            if (status != null && HttpStatusClass.valueOf(status) != HttpStatusClass.INFORMATIONAL) {
                client.service.meter.responded(status.length() == 3 ? (status.charAt(0) - '0') * 100 : 0);
                client.service.meter.waited(System.nanoTime() - startNanos);
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            if (!(state instanceof State.Over)) {
                toClient.flush();
            }
        }

        /** These overtake frames that are still to be read, so they are acted on when the stream has closed. */
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof Http2ResetFrame reset) {
                podsError = reset.errorCode();
            } else if (event instanceof Http2GoAwayFrame) {
                // The pod says that it never began this stream, so the client may safely send it again.
                podsError = Http2Error.REFUSED_STREAM.code();
            }
            ReferenceCountUtil.release(event);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (state instanceof State.Over) {
                return;
            }
            if (podsError != null) {
                reset(podsError);
            } else {
                fail(HttpResponseStatus.BAD_GATEWAY, Blame.forLost(context.channel()));
            }
        }
    }
}
