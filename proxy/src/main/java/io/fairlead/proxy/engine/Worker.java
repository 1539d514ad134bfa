package io.fairlead.proxy.engine;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One event loop, and what only that loop touches. A client and its pod are always on the same one. */
final class Worker {
    final EventLoop loop;
    final Set<Client> clients = new HashSet<>();
    final Http1Pool http1 = new Http1Pool();
    final Http2Pool http2 = new Http2Pool();

    Worker(EventLoop loop) {
        this.loop = loop;
    }

    /** All in one task, so that nothing is read from the channel before {@code then} has given it handlers. */
    void adopt(Channel accepted, Runnable then) {
        loop.execute(() -> loop.register(accepted).addListener(_ -> then.run()));
    }

    void drain(LiveService service, String port) {
        loop.execute(() -> List.copyOf(clients).stream()
                .filter(client ->
                        client.service == service && client.port.name().equals(port))
                .forEach(Client::drain));
    }
}
