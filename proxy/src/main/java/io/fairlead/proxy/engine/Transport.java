package io.fairlead.proxy.engine;

import io.fairlead.model.text.Text;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ChannelFactory;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Sockets by epoll where the system has it, and by NIO elsewhere. */
final class Transport {
    static final boolean EPOLL = Epoll.isAvailable();
    private static final int LARGEST_READ = 64 << 10;

    /** One read a turn keeps connections fair to each other, and bounds what a slow reader leaves here. */
    private static final RecvByteBufAllocator STREAM_READS =
            new AdaptiveRecvByteBufAllocator(512, 2048, LARGEST_READ).maxMessagesPerRead(1);

    private Transport() {}

    static IoHandlerFactory ioHandlers() {
        return EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    }

    static ServerSocketChannel newServerChannel() {
        return EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
    }

    static ChannelFuture connect(InetSocketAddress address, EventLoop loop, Duration timeout) {
        ChannelFactory<Channel> sockets = () -> {
            Channel channel = EPOLL ? new EpollSocketChannel() : new NioSocketChannel();
            tune(channel);
            channel.config().setConnectTimeoutMillis((int) timeout.toMillis());
            return channel;
        };
        return new Bootstrap()
                .group(loop)
                .channelFactory(sockets)
                .disableResolver()
                .handler(Handlers.NOTHING)
                .connect(address);
    }

    static void tune(Channel stream) {
        ChannelConfig config = stream.config();
        config.setRecvByteBufAllocator(STREAM_READS);
        config.setOption(ChannelOption.TCP_NODELAY, true);
        config.setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        if (EPOLL) {
            stream.pipeline().addLast(HalfCloseGuard.INSTANCE);
        }
    }

    static Bootstrap datagrams(EventLoop loop, ChannelHandler handler) {
        ChannelFactory<Channel> sockets = () -> EPOLL ? new EpollDatagramChannel() : new NioDatagramChannel();
        return new Bootstrap()
                .group(loop)
                .channelFactory(sockets)
                .disableResolver()
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new FixedRecvByteBufAllocator(LARGEST_READ).maxMessagesPerRead(16))
                .handler(handler);
    }

    /** Closes with a reset, so that the other end cannot take a broken stream for a finished one. */
    static void abort(Channel channel) {
        try {
            if (channel.isOpen()) {
                channel.config().setOption(ChannelOption.SO_LINGER, 0);
            }
        } catch (ChannelException alreadyReset) {
            // Some systems refuse options on a connection that the other end has reset.
        }
        channel.close();
    }

    /** A failure in a few words, without the address and the system call that Netty adds. */
    static String describe(Throwable failure) {
        return failure instanceof ConnectTimeoutException
                ? "no answer"
                : Text.cause(failure).replaceFirst("^.*failed[^:]*: ", "");
    }
}
