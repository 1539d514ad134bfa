package io.fairlead.proxy.core;

import io.fairlead.model.text.Text;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ChannelFactory;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sockets by epoll where the system has it, and by NIO elsewhere. */
public final class Transport {
    public static final boolean EPOLL = Epoll.isAvailable();

    /** For a bootstrap or codec, which insists on a handler before the real ones are known. */
    public static final ChannelHandler NO_HANDLER = new ChannelInitializer<>() {
        @Override
        protected void initChannel(Channel channel) {}
    };

    private static final int BACKLOG = 4096;
    private static final int LARGEST_READ = 64 << 10;

    /** One read a turn keeps connections fair to each other, and bounds what a slow reader leaves here. */
    private static final RecvByteBufAllocator STREAM_READS =
            new AdaptiveRecvByteBufAllocator(512, 2048, LARGEST_READ).maxMessagesPerRead(1);

    private Transport() {}

    public static EventLoopGroup newLoops(int threads) {
        return new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory("balancer"),
                EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    /** The bootstrap's own acceptor is passed by, because it cannot choose a loop by Service. */
    public static ChannelFuture listen(InetSocketAddress address, EventLoop loop, Consumer<Channel> onAccept) {
        ChannelFactory<ServerChannel> sockets =
                () -> EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
        return new ServerBootstrap()
                .group(loop)
                .channelFactory(sockets)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object accepted) {
                        onAccept.accept(tuned((Channel) accepted));
                    }
                })
                .childHandler(NO_HANDLER)
                .bind(address);
    }

    public static ChannelFuture connect(InetSocketAddress address, EventLoop loop, Duration timeout) {
        return bootstrap(loop, () -> tuned(EPOLL ? new EpollSocketChannel() : new NioSocketChannel()), NO_HANDLER)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) timeout.toMillis())
                .connect(address);
    }

    private static Channel tuned(Channel stream) {
        ChannelConfig config = stream.config();
        config.setRecvByteBufAllocator(STREAM_READS);
        config.setOption(ChannelOption.TCP_NODELAY, true);
        config.setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        if (EPOLL) {
            stream.pipeline().addLast(HalfCloseGuard.INSTANCE);
        }
        return stream;
    }

    public static Bootstrap datagrams(EventLoop loop, ChannelHandler handler) {
        return bootstrap(loop, () -> EPOLL ? new EpollDatagramChannel() : new NioDatagramChannel(), handler)
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new FixedRecvByteBufAllocator(LARGEST_READ).maxMessagesPerRead(16));
    }

    private static Bootstrap bootstrap(EventLoop loop, ChannelFactory<Channel> sockets, ChannelHandler handler) {
        return new Bootstrap()
                .group(loop)
                .channelFactory(sockets)
                .disableResolver()
                .handler(handler);
    }

    /** Gives what {@code next} makes once a step has succeeded, or the step's failure. */
    public static <T> Future<T> after(Future<?> step, EventLoop loop, Supplier<T> next) {
        Promise<T> result = loop.newPromise();
        step.addListener(_ -> {
            if (step.isSuccess()) {
                result.setSuccess(next.get());
            } else {
                result.setFailure(step.cause());
            }
        });
        return result;
    }

    /** Closes with a reset, so that the other end cannot take a broken stream for a finished one. */
    public static void abort(Channel channel) {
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
    public static String describe(Throwable failure) {
        return failure instanceof ConnectTimeoutException
                ? "no answer"
                : Text.cause(failure).replaceFirst("^.*failed[^:]*: ", "");
    }
}
