package io.fairlead.proxy.core;

import io.fairlead.model.balancing.Backend;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import java.time.Duration;

/** The way to a pod, for TCP and HTTP. Replace it to reach pods by something other than their addresses. */
@FunctionalInterface
public interface Dialer {
    Dialer DIRECT = (_, backend, loop, timeout) -> Transport.connect(backend.address(), loop, timeout);

    /**
     * Opens a byte stream to a backend, without blocking. The channel must be registered with {@code loop}, honour
     * auto-read, and deliver nothing before the future's listeners have run, since they add its handlers. Half-close
     * works if it is a {@link DuplexChannel}. Any other is also taken to pass on closes late, so HTTP/1 reuses it only
     * for requests that may be repeated. A failed future means that the pod saw nothing, so another is tried.
     *
     * @param service the name of the {@link BalancedService}
     */
    ChannelFuture dial(String service, Backend backend, EventLoop loop, Duration timeout);
}
