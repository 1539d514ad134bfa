package io.fairlead.proxy.core;

import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoOps;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells epoll what each socket waits for only when the loop is about to wait. Netty makes a system call for every
 * change, and most changes of a short connection are overtaken by the next. Only the loop's own thread may use it.
 */
final class LazyEpoll implements IoHandler {
    private static final Logger log = LoggerFactory.getLogger(LazyEpoll.class);

    private final IoHandler epoll;
    private final Queue<Interest> changed = new ArrayDeque<>();

    private LazyEpoll(IoHandler epoll) {
        this.epoll = epoll;
    }

    static IoHandlerFactory newFactory() {
        IoHandlerFactory factory = EpollIoHandler.newFactory();
        return loop -> new LazyEpoll(factory.newHandler(loop));
    }

    @Override
    public int run(IoHandlerContext context) {
        for (Interest interest = changed.poll(); interest != null; interest = changed.poll()) {
            interest.tellKernel();
        }
        return epoll.run(context);
    }

    @Override
    public IoRegistration register(IoHandle socket) throws Exception {
        return new Interest(socket, epoll.register(socket));
    }

    @Override
    public void initialize() {
        epoll.initialize();
    }

    @Override
    public void prepareToDestroy() {
        epoll.prepareToDestroy();
    }

    @Override
    public void destroy() {
        epoll.destroy();
    }

    @Override
    public void wakeup() {
        epoll.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> type) {
        return epoll.isCompatible(type);
    }

    private final class Interest implements IoRegistration {
        private final IoHandle socket;
        private final IoRegistration registration;
        private int wanted;
        private int told;
        private boolean queued;

        Interest(IoHandle socket, IoRegistration registration) {
            this.socket = socket;
            this.registration = registration;
        }

        /**
         * Netty 4.2.21 takes a socket out of the epoll set when it waits for nothing, and then fails to put it back
         * for a write that has to wait. The edge-triggered flag alone keeps it in the set at no cost. {@code
         * OverloadTest.aSlowClientSlowsThePodEvenAfterAHalfClose} fails without it.
         */
        @Override
        public long submit(IoOps events) {
            int flags = ((EpollIoOps) events).value();
            wanted = flags == 0 ? EpollIoOps.EPOLLET.value() : flags;
            if (!queued) {
                queued = true;
                changed.add(this);
            }
            return flags;
        }

        void tellKernel() {
            queued = false;
            if (wanted == told || !registration.isValid()) {
                return;
            }
            try {
                registration.submit(EpollIoOps.valueOf(wanted));
                told = wanted;
            } catch (UncheckedIOException refused) {
                log.error("Closing a socket that the kernel cannot watch", refused);
                close();
            }
        }

        private void close() {
            try {
                socket.close();
            } catch (Exception failure) {
                log.error("The socket could not be closed", failure);
            }
        }

        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Netty's.
        public <T> T attachment() {
            return registration.attachment();
        }

        @Override
        public boolean isValid() {
            return registration.isValid();
        }

        @Override
        public boolean cancel() {
            return registration.cancel();
        }
    }
}
