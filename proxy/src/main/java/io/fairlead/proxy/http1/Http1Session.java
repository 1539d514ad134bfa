package io.fairlead.proxy.http1;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Pipe;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One HTTP/1 client. Its requests are served one after another, each by whichever pod's turn it is. */
public final class Http1Session extends ConnectionHandler {
    /** Closing with input unread would reset the connection, and might destroy the last response on its way. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private enum State {
        READING_HEAD,
        /** In an exchange, or between two. */
        OPEN,
        CLOSING
    }

    private record Pipelined(HttpObject message, int costBytes) {}

    final Client client;
    final Http1Pool pool;
    final AsciiString clientAddress;
    final Http1Codecs.ResponseEncoder encoder = new Http1Codecs.ResponseEncoder();
    private final Http1Codecs.RequestDecoder decoder = new Http1Codecs.RequestDecoder();

    private final Queue<Pipelined> pipelined = new ArrayDeque<>(0);
    private @Nullable Http1Exchange exchange;

    /** The link that all requests take, once the pod may have bound a login to it. */
    private @Nullable Http1Link login;

    private State state = State.READING_HEAD;
    private boolean inputEnded;

    private boolean replaying;

    public Http1Session(Client client, Http1Pool pool) {
        this.client = client;
        this.pool = pool;
        clientAddress = new AsciiString(NetUtil.toAddressString(client.source.getAddress()));
    }

    public void start() {
        client.channel.pipeline().addLast(decoder, encoder, this);
        expireIn(client.timeouts.requestHead());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (state == State.CLOSING || !(message instanceof HttpObject part)) {
            ReferenceCountUtil.release(message);
            return;
        }
        int cost = part instanceof HttpRequest ? decoder.lastHeadBytes() : Pipe.cost(part);
        if (pipelined.isEmpty() && wantsInput()) {
            take(part, cost);
        } else {
            pipelined.add(new Pipelined(part, cost));
            client.hold(cost);
            client.channel.config().setAutoRead(false);
        }
    }

    private boolean wantsInput() {
        return exchange == null || !exchange.requestComplete();
    }

    private void take(HttpObject part, int costBytes) {
        if (part instanceof HttpRequest request) {
            state = State.OPEN;
            encoder.answersHead = request.method().equals(HttpMethod.HEAD);
            HttpResponseStatus objection = Http1Rules.objection(request);
            if (objection != null) {
                ReferenceCountUtil.release(request);
                reject(objection, Rejection.BAD_REQUEST);
                return;
            }
            exchange = new Http1Exchange(this, request);
            exchange.start(request, costBytes);
        } else if (exchange != null) {
            exchange.requestContent((HttpContent) part);
        } else {
            ReferenceCountUtil.release(part);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (state == State.CLOSING) {
            return;
        }
        client.holdForSession(decoder.retainedBytes());
        if (exchange != null) {
            exchange.flushRequest();
        } else if (state == State.OPEN && decoder.midMessage()) {
            awaitRequest();
        }
    }

    /** The time for a head is set once, so a client gains nothing by sending it a byte at a time. */
    private void awaitRequest() {
        state = decoder.midMessage() ? State.READING_HEAD : State.OPEN;
        expireIn(state == State.OPEN ? client.timeouts.clientSilence() : client.timeouts.requestHead());
    }

    @Override
    public void expireIn(Duration delay) {
        if (state != State.CLOSING) {
            super.expireIn(delay);
        }
    }

    @Nullable
    Http1Link login() {
        return login;
    }

    void keepTo(Http1Link link) {
        login = link;
        link.holdLogin(this::loginLost);
    }

    /** The client believes that it is logged in for as long as its own connection lasts. */
    private void loginLost() {
        if (exchange == null) {
            closeGently();
        } else {
            exchange.loginLost();
        }
    }

    boolean hasStoppedSending() {
        return inputEnded;
    }

    /** The response has been written in full. */
    void exchangeEnded(boolean keepOpen) {
        exchange = null;
        if (!keepOpen || !client.channel.isActive()) {
            closeGently();
        } else if (!replaying) {
            takePipelined();
        }
    }

    private void takePipelined() {
        replaying = true;
        while (state != State.CLOSING && !pipelined.isEmpty() && wantsInput()) {
            Pipelined next = pipelined.remove();
            client.hold(-next.costBytes());
            take(next.message(), next.costBytes());
        }
        replaying = false;
        if (state == State.CLOSING) {
            return;
        }
        if (pipelined.isEmpty()) {
            client.channel.config().setAutoRead(true);
        }
        if (exchange != null) {
            exchange.flushRequest();
            if (inputEnded && exchange != null) {
                exchange.clientStoppedSending();
            }
        } else if (inputEnded) {
            closeGently();
        } else {
            awaitRequest();
        }
    }

    /** Answers in the pod's place, and ends the connection. */
    void reject(HttpResponseStatus status, Rejection why) {
        client.service.count(why);
        answer(status, why);
    }

    void answer(HttpResponseStatus status, Rejection why) {
        exchange = null;
        client.service.meter.responded(status.code());
        client.channel.write(Http1Rules.ownResponse(status, why));
        closeGently();
    }

    private void closeGently() {
        if (state == State.CLOSING) {
            return;
        }
        expireIn(LINGER);
        state = State.CLOSING;
        dropPipelined();
        client.channel.config().setAutoRead(true);
        client.channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> {
            if (!inputEnded && client.channel.isActive() && client.channel instanceof DuplexChannel duplex) {
                duplex.shutdownOutput();
            } else {
                client.channel.close();
            }
        });
    }

    /** Leaves the connection to a protocol that the pod has agreed to. False if the client spoke out of turn. */
    boolean makeWayFor(Runnable splice) {
        if (!pipelined.isEmpty() || inputEnded || !client.channel.isActive()) {
            return false;
        }
        exchange = null;
        client.channel.pipeline().remove(this).remove(encoder);
        splice.run();
        // Once both sides are joined, since it passes on whatever it had not yet read.
        client.channel.pipeline().remove(decoder);
        return true;
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        if (exchange != null) {
            exchange.timeOut();
        } else if (state == State.READING_HEAD) {
            reject(HttpResponseStatus.REQUEST_TIMEOUT, Rejection.TIMEOUT);
        } else {
            client.channel.close();
        }
    }

    @Override
    protected void inputEnded(ChannelHandlerContext context) {
        inputEnded = true;
        if (exchange != null) {
            exchange.clientStoppedSending();
        } else {
            context.close();
        }
    }

    @Override
    protected void drain() {
        if (exchange == null && state == State.OPEN) {
            // A busy client is about to send again, and is better told in the answer to that.
            expireIn(LINGER);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        state = State.CLOSING;
        if (exchange != null) {
            exchange.clientGone();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        super.handlerRemoved(context);
        dropPipelined();
        client.holdForSession(0);
    }

    private void dropPipelined() {
        while (!pipelined.isEmpty()) {
            Pipelined dropped = pipelined.remove();
            client.hold(-dropped.costBytes());
            ReferenceCountUtil.release(dropped.message());
        }
    }
}
