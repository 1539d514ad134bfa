package io.fairlead.proxy.http1;

import static io.fairlead.proxy.http.HttpRules.FORWARDED_FOR;
import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static java.util.Objects.requireNonNull;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.Dispatch;
import io.fairlead.proxy.core.Pipe;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.http.HttpRules;
import io.fairlead.proxy.http.Logins;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Target;
import io.fairlead.proxy.tcp.Splice;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/1 request and its response. Once any of the request has been written, it is never sent again, unless it is
 * repeatable and its link {@linkplain Http1Link#mayBeStale may have been stale}.
 */
final class Http1Exchange implements Dispatch.Caller<Http1Link> {
    private enum Response {
        AWAITED,
        INTERIM,
        SWITCHING,
        FLOWING,
        OVER
    }

    private final Http1Session session;
    private final Client client;
    private final Dispatch<Http1Link> dispatch;
    private final Pipe toClient;
    private final boolean head;
    private final boolean http11;
    private final boolean upgrade;
    private final long startNanos = System.nanoTime();
    private final boolean logsIn;
    private boolean repeatable;
    private Pipe toPod;
    /** The request's head, for as long as it may have to be written. */
    private @Nullable HttpRequest pending;

    private @Nullable Http1Link link;
    private Response response = Response.AWAITED;
    private boolean heard;
    private boolean requestComplete;
    private boolean keepClient;
    private boolean keepPod = true;

    Http1Exchange(Http1Session session, HttpRequest request) {
        this.session = session;
        client = session.client;
        dispatch = client.newDispatch(this, unused -> unused.release(true));
        toPod = new Pipe(client, client.channel, null, Transport.PAUSED_CLIENT_BYTES);
        toClient = new Pipe(client, null, client.channel, Transport.PAUSED_POD_BYTES);
        head = request.method().equals(HttpMethod.HEAD);
        http11 = Http1Rules.isHttp11(request);
        upgrade = Http1Rules.asksForUpgrade(request);
        logsIn = session.login() != null || Logins.offeredIn(request.headers()::getAll);
        repeatable = Http1Rules.repeatable(request);
    }

    void start(HttpRequest request, int costBytes) {
        keepClient = Http1Rules.stripConnectionHeaders(request);
        HttpHeaders headers = request.headers();
        if (upgrade) {
            headers.set(CONNECTION, HttpHeaderValues.UPGRADE);
        } else {
            headers.remove(HttpHeaderNames.UPGRADE);
        }
        if (!http11) {
            headers.set(CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        headers.set(FORWARDED_FOR, HttpRules.forwardedFor(headers.getAll(FORWARDED_FOR), session.clientAddress));
        pending = request;
        toPod.send(request, costBytes);
        Http1Link login = session.login();
        if (login == null) {
            dispatch.start();
        } else {
            dispatch.startOn(login.target);
        }
    }

    boolean requestComplete() {
        return requestComplete;
    }

    void requestContent(HttpContent content) {
        if (content.decoderResult().isFailure()) {
            content.release();
            fail(HttpResponseStatus.BAD_REQUEST, Rejection.BAD_REQUEST);
            return;
        }
        requestComplete = content instanceof LastHttpContent;
        toPod.send(content);
    }

    void flushRequest() {
        if (requestComplete) {
            toPod.flushSoon();
        } else {
            toPod.flush();
        }
        renewDeadline();
        if (toPod.isStalled()) {
            toPod.whenWritten(() -> {
                if (isClientsTurn()) {
                    renewDeadline();
                }
            });
        }
    }

    private void renewDeadline() {
        session.expireIn(isClientsTurn() ? client.timeouts.clientSilence() : client.timeouts.idle());
    }

    /** While the pod does not read, the client is not read either, and its silence is none of its own. */
    private boolean isClientsTurn() {
        return link != null && !requestComplete && response == Response.AWAITED && !toPod.isStalled();
    }

    @Override
    public Future<Http1Link> connect(Target target, Duration timeout) {
        Http1Link login = session.login();
        return login == null
                ? session.pool.acquire(client, target, timeout, repeatable)
                : client.loop.newSucceededFuture(login);
    }

    @Override
    public void connected(Http1Link acquired) {
        link = acquired;
        if (logsIn) {
            session.keepTo(acquired);
        } else if (acquired.closesLate()
                && !upgrade
                && (!repeatable || session.pool.closesUnannounced(acquired.target))) {
            // The next such request needs a new link, and the pod would learn late that this one is done with.
            requireNonNull(pending).headers().set(CONNECTION, HttpHeaderValues.CLOSE);
            keepPod = false;
        }
        acquired.carry(this, head);
        if (!repeatable || !acquired.mayBeStale()) {
            pending = null;
        }
        toClient.readFrom(acquired.channel);
        toPod.writeTo(acquired.channel);
        // With an idle link this is reached while the request is being read, and the end of that read flushes.
        if (toPod.hasWaited()) {
            flushRequest();
        }
    }

    @Override
    public void rejected(Rejection why) {
        end(false);
        session.answer(HttpResponseStatus.SERVICE_UNAVAILABLE, why);
    }

    void responsePart(HttpObject part) {
        pending = null;
        heard = true;
        if (!client.channel.isActive()) {
            ReferenceCountUtil.release(part);
            end(false);
        } else if (Blame.isOwn(part.decoderResult().cause())) {
            ReferenceCountUtil.release(part);
            fail(HttpResponseStatus.BAD_GATEWAY, Rejection.BALANCER_FAILED);
        } else if (part.decoderResult().isFailure() || (part instanceof HttpResponse start && !accept(start))) {
            ReferenceCountUtil.release(part);
            fail(HttpResponseStatus.BAD_GATEWAY, Rejection.POD_FAILED);
        } else if (response == Response.INTERIM && !http11) {
            ReferenceCountUtil.release(part);
        } else {
            toClient.send(part);
            if (part instanceof LastHttpContent) {
                responseEnded();
            }
        }
    }

    /** Makes the pod's head fit the client's connection. False if it cannot be passed on. */
    private boolean accept(HttpResponse start) {
        int status = start.status().code();
        if (status < 100
                || status > 999
                || (status == 101 && !(upgrade && requestComplete))
                || !Http1Rules.clearlyFramed(start)) {
            return false;
        }
        if (status < 200) {
            response = status == 101 ? Response.SWITCHING : Response.INTERIM;
            return true;
        }
        response = Response.FLOWING;
        client.service.meter.responded(status);
        client.service.meter.waited(System.nanoTime() - startNanos);
        HttpHeaders headers = start.headers();
        boolean sized = head || status == 204 || status == 304 || headers.contains(HttpHeaderNames.CONTENT_LENGTH);
        keepPod &= Http1Rules.stripConnectionHeaders(start)
                && (sized || headers.contains(HttpHeaderNames.TRANSFER_ENCODING));
        if ((status == 401 || status == 407) && Logins.demandedIn(headers::getAll)) {
            session.keepTo(requireNonNull(link));
        }
        keepClient &=
                requestComplete && !client.draining() && (sized || http11) && (keepPod || session.login() == null);
        start.setProtocolVersion(HttpVersion.HTTP_1_1);
        if (!sized) {
            HttpUtil.setTransferEncodingChunked(start, http11);
        }
        if (!keepClient) {
            headers.set(CONNECTION, HttpHeaderValues.CLOSE);
        } else if (!http11) {
            headers.set(CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        return true;
    }

    void flushResponse() {
        toClient.flush();
        renewDeadline();
    }

    private void responseEnded() {
        if (response == Response.INTERIM) {
            response = Response.AWAITED;
        } else if (response == Response.SWITCHING) {
            switchProtocols(requireNonNull(link));
        } else {
            end(keepPod && keepClient && requestComplete && toPod.allWritten());
            toClient.whenWrittenSoon(() -> session.exchangeEnded(keepClient));
        }
    }

    private void switchProtocols(Http1Link pod) {
        toClient.readFrom(null);
        toClient.flush();
        boolean switched = session.makeWayFor(() -> {
            response = Response.OVER;
            pod.makeWay();
            new Splice(client, dispatch::finish).join(pod.channel);
        });
        if (!switched) {
            end(false);
            Transport.abort(client.channel);
        }
    }

    void linkLost(Http1Link lost) {
        HttpRequest unanswered = pending;
        Rejection why = Blame.forLost(lost.channel);
        if (heard || !lost.mayBeStale() || why != Rejection.POD_FAILED || !client.channel.isActive()) {
            fail(HttpResponseStatus.BAD_GATEWAY, why);
        } else if (unanswered != null && requestComplete && session.login() == null) {
            repeat(unanswered, lost);
        } else {
            client.service.count(why);
            hangUp();
        }
    }

    void loginLost() {
        keepClient = false;
        if (response != Response.OVER) {
            hangUp();
        }
    }

    /** As the pod did. A client knows whether to try again when a connection that it reused closes, but not after 502. */
    private void hangUp() {
        end(false);
        session.exchangeEnded(false);
    }

    private void repeat(HttpRequest unanswered, Http1Link lost) {
        session.pool.foundStale(lost);
        repeatable = false;
        link = null;
        lost.release(false);
        toPod = new Pipe(client, client.channel, null, Transport.PAUSED_CLIENT_BYTES);
        toPod.send(unanswered);
        toPod.send(LastHttpContent.EMPTY_LAST_CONTENT);
        flushRequest();
        dispatch.reconnect(lost.target);
    }

    /** A pod may take as long as its client is known to wait. */
    void timeOut() {
        if (!isClientsTurn() && !session.hasStoppedSending()) {
            return;
        }
        fail(
                requestComplete || toPod.isStalled()
                        ? HttpResponseStatus.GATEWAY_TIMEOUT
                        : HttpResponseStatus.REQUEST_TIMEOUT,
                Rejection.TIMEOUT);
    }

    /** The client may only have half-closed, so a whole request that has its pod is still answered. */
    void clientStoppedSending() {
        if (response != Response.OVER && (!requestComplete || dispatch.waiting())) {
            end(false);
            client.channel.close();
        } else {
            renewDeadline();
        }
    }

    /** A pod does not stop work because its client left, so under a limit it keeps its place until it answers. */
    void clientGone() {
        if (link != null
                && requestComplete
                && response == Response.AWAITED
                && client.service.options().limited()
                && toPod.allWritten()) {
            link.closeAfter(client.timeouts.idle());
        } else {
            end(false);
        }
    }

    private void fail(HttpResponseStatus status, Rejection why) {
        boolean unanswered = response == Response.AWAITED || (response == Response.INTERIM && !http11);
        end(false);
        if (unanswered) {
            session.reject(status, why);
        } else {
            client.service.count(why);
            toClient.flush();
            Transport.abort(client.channel);
        }
    }

    private void end(boolean reusable) {
        response = Response.OVER;
        toPod.discard();
        toClient.readFrom(null);
        Http1Link used = link;
        link = null;
        if (used != null) {
            used.release(reusable);
        }
        dispatch.finish();
    }
}
