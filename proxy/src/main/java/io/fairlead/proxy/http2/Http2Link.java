package io.fairlead.proxy.http2;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.SilenceWatch;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.time.Duration;

/** An HTTP/2 connection to a pod. It is ready once the pod has sent its settings. */
final class Http2Link extends ConnectionHandler implements Http2Codec.Owner {
    private static final Duration SETTINGS_WAIT = Duration.ofSeconds(5);
    private static final Duration KEPT_IDLE = Duration.ofSeconds(1);

    final Target target;
    final Promise<Http2Link> ready;
    final Http2Codec codec = Http2Codec.toPod(this);
    private long podsStreamLimit = Limits.STREAMS_PER_CONNECTION;
    private int streams;
    private boolean holdsLogin;
    private int streamIdsLeft = Integer.MAX_VALUE / 4;

    Http2Link(EventLoop loop, Target target) {
        this.target = target;
        ready = loop.newPromise();
    }

    void connect(Client client, Duration timeout, Runnable onClose) {
        Future<Channel> dialled = client.dial(target, timeout);
        dialled.addListener(_ -> {
            if (!dialled.isSuccess()) {
                onClose.run();
                ready.setFailure(dialled.cause());
                return;
            }
            Channel connection = dialled.getNow();

            connection.closeFuture().addListener(_ -> {
                onClose.run();
                ready.tryFailure(requireNonNullElse(
                        Blame.ownFailure(connection), new IOException("it does not speak HTTP/2 in clear text")));
            });
            Transport.freePortOnClose(connection);
            SilenceWatch.add(connection, client.service, target);
            connection.pipeline().addLast(codec, this);
            expireIn(SETTINGS_WAIT);
        });
    }

    /** Either end has said that the connection is to close. */
    private boolean retired() {
        return codec.connection().goAwaySent() || codec.connection().goAwayReceived();
    }

    boolean hasRoom() {
        return !retired() && streamIdsLeft > 0 && streams < podsStreamLimit;
    }

    /** Takes the place of one stream, until {@link #release}. */
    void reserve() {
        streams++;
        streamIdsLeft--;
    }

    void holdLogin() {
        holdsLogin = true;
    }

    void dropLogin() {
        holdsLogin = false;
        expireIn(Duration.ZERO);
    }

    void release() {
        if (--streams == 0) {
            expireIn(retired() ? Duration.ZERO : KEPT_IDLE);
        }
    }

    @Override
    public void settingsRead(Http2Settings settings) {
        Long limit = settings.maxConcurrentStreams();
        if (limit != null) {
            podsStreamLimit = Math.clamp(limit, 1, Limits.STREAMS_PER_CONNECTION);
        }
        ready.trySuccess(this);
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        if (streams == 0 && (!holdsLogin || retired())) {
            context.close();
        }
    }
}
