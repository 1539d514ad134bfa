package io.fairlead.proxy.core;

import io.fairlead.proxy.schedule.Rejection;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.util.AttributeKey;
import java.net.BindException;
import org.jspecify.annotations.Nullable;

/** Tells the balancer's own failures from those of pods and clients. */
public final class Blame {
    private static final AttributeKey<Throwable> OWN_FAILURE = AttributeKey.valueOf("own failure");

    private Blame() {}

    /** Whether this process ran out of memory or of sockets. Codecs wrap what they catch. */
    public static boolean isOwn(@Nullable Throwable failure) {
        return failure != null
                && (failure instanceof Error
                        || failure instanceof ChannelException
                        || failure instanceof BindException
                        || isOwn(failure.getCause()));
    }

    /** Remembers why a connection is about to close, for those who only see it closed. */
    public static void note(Channel channel, Throwable failure) {
        if (isOwn(failure)) {
            channel.attr(OWN_FAILURE).set(failure);
        }
    }

    /** The balancer's own failure that ended a connection. */
    public static @Nullable Throwable ownFailure(Channel channel) {
        return channel.hasAttr(OWN_FAILURE) ? channel.attr(OWN_FAILURE).get() : null;
    }

    public static Rejection forLost(Channel pod) {
        return ownFailure(pod) == null ? Rejection.POD_FAILED : Rejection.BALANCER_FAILED;
    }

    public static Rejection forUnreadable(Throwable failure) {
        return isOwn(failure) ? Rejection.BALANCER_FAILED : Rejection.BAD_REQUEST;
    }
}
