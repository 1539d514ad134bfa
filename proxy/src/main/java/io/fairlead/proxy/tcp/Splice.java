package io.fairlead.proxy.tcp;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Pipe;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.core.Watchdog;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Joins a client's bytes to a pod's. Each direction ends by itself, and a reset on one side resets the other. */
public final class Splice {
    /** For a link without half-close, where nothing else would ever end the connection. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(10);
    /**
     * The same if the pod had answered, when the client has most likely gone and the pod is wanted for the next. It
     * outlasts the second for which containerd keeps a pod's close to itself, so that a whole reply ends in no reset.
     */
    private static final Duration AFTERTHOUGHTS = Duration.ofMillis(1250);

    /** How far one direction has come. */
    private enum Flow {
        SILENT,
        FLOWING,
        ENDED,
        END_PASSED_ON
    }

    private final Client client;
    private final Runnable onEnd;
    private final Watchdog watchdog;
    private final End clientEnd;
    private final End podEnd;
    private Duration idle;
    private boolean answerDue;
    private boolean ended;

    /** Takes over the client's connection. {@code onEnd} runs once, when the pod has nothing more to do for this client. */
    public Splice(Client client, Runnable onEnd) {
        this.client = client;
        this.onEnd = onEnd;
        idle = client.timeouts.idle();
        watchdog = new Watchdog(client.loop, this::timeOut);
        clientEnd = new End(new Pipe(client, client.channel, null, Transport.PAUSED_CLIENT_BYTES));
        podEnd = new End(new Pipe(client, null, client.channel, Transport.PAUSED_POD_BYTES));
        clientEnd.channel = client.channel;
        client.onEviction(this::abort);
        client.channel.pipeline().addLast(clientEnd);
    }

    /** Starts the flow. */
    public void join(Channel pod) {
        pod.pipeline().addLast(podEnd);
        podEnd.channel = pod;
        podEnd.outgoing.readFrom(pod);
        clientEnd.outgoing.writeTo(pod);
        clientEnd.outgoing.flush();
        watchdog.expireIn(idle);
        if (clientEnd.flow == Flow.ENDED) {
            clientEnd.passOnEnd();
        }
    }

    void abort() {
        Transport.abort(client.channel);
        if (podEnd.channel != null) {
            Transport.abort(podEnd.channel);
        }
        end();
    }

    /** While both ends are open they may be silent for ever, as keepalive shows that they are there. */
    private void timeOut() {
        if (!clientEnd.open() || !podEnd.open()) {
            client.service.count(Rejection.TIMEOUT);
            abort();
        }
    }

    private void end() {
        if (!ended) {
            ended = true;
            watchdog.stop();
            clientEnd.outgoing.discard();
            client.channel.close();
            if (podEnd.channel != null) {
                podEnd.channel.close();
            }
            onEnd.run();
        }
    }

    private final class End extends ConnectionHandler {
        final Pipe outgoing;

        @Nullable
        Channel channel;

        Flow flow = Flow.SILENT;

        /** Whether it has been sent all, so that a close with no failure is its orderly end. */
        boolean closesAtEnd;

        End(Pipe outgoing) {
            this.outgoing = outgoing;
        }

        private boolean open() {
            return flow == Flow.SILENT || flow == Flow.FLOWING;
        }

        private End other() {
            return this == clientEnd ? podEnd : clientEnd;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            flow = open() ? Flow.FLOWING : flow;
            answerDue = this == clientEnd;
            if (clientEnd.flow == Flow.END_PASSED_ON && !(podEnd.channel instanceof DuplexChannel)) {
                // The client's end did not follow the whole reply, so the pod is still at work.
                idle = LAST_WORDS;
            }
            outgoing.send(bytes);
            outgoing.flushSoon();
            watchdog.expireIn(idle);
        }

        @Override
        protected void inputEnded(ChannelHandlerContext context) {
            if (open()) {
                boolean silent = flow == Flow.SILENT;
                flow = Flow.ENDED;
                context.channel().config().setAutoRead(false);
                if (other().channel != null) {
                    passOnEnd();
                } else if (silent && client.service.options().limited()) {
                    // Most likely it gave up waiting, and a pod's turn would be wasted on it.
                    end();
                }
            }
        }

        void passOnEnd() {
            watchdog.expireIn(idle);
            Channel receiver = other().channel;
            if (receiver != null && !outgoing.allWritten() && !outgoing.isStalled()) {
                Transport.cork(receiver, true);
                outgoing.flush();
                if (outgoing.isStalled()) {
                    Transport.cork(receiver, false);
                }
            }
            outgoing.whenWritten(() -> {
                flow = Flow.END_PASSED_ON;
                if (other().flow == Flow.END_PASSED_ON) {
                    end();
                } else if (other().channel instanceof DuplexChannel duplex) {
                    other().closesAtEnd = duplex.isActive() && outgoing.allWritten();
                    Transport.finishOutput(duplex);
                } else {
                    idle = answerDue ? LAST_WORDS : AFTERTHOUGHTS;
                    watchdog.expireIn(idle);
                }
            });
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            closesAtEnd = false;
            super.exceptionCaught(context, failure);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (ended) {
                return;
            }
            boolean finished = !open() || closesAtEnd || !(channel instanceof DuplexChannel);
            other().outgoing.discard();
            outgoing.whenWritten(finished ? Splice.this::end : Splice.this::abort);
        }
    }
}
