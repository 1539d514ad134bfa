package io.fairlead.proxy;

import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.http.HttpVersionSniffer;
import io.fairlead.proxy.http1.Http1Pool;
import io.fairlead.proxy.http1.Http1Session;
import io.fairlead.proxy.http2.Http2Session;
import io.fairlead.proxy.tcp.TcpSession;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One event loop, and what only that loop touches. A client and its pod are always on the same one. */
final class Worker {
    final EventLoop loop;
    private final Set<Client> clients = new HashSet<>();
    private final Http1Pool http1 = new Http1Pool();

    Worker(EventLoop loop) {
        this.loop = loop;
    }

    /** All in one task, so that nothing is read from the channel before {@code then} has given it handlers. */
    void adopt(Channel accepted, Runnable then) {
        loop.execute(() -> loop.register(accepted).addListener(_ -> then.run()));
    }

    /** Remembers a client, so that it can be asked to leave. */
    Client enrol(Client client) {
        clients.add(client);
        client.channel.closeFuture().addListener(_ -> clients.remove(client));
        return client;
    }

    void serve(Client client) {
        if (client.port.protocol() == Protocol.HTTP) {
            new HttpVersionSniffer(client, speech -> {
                        switch (speech) {
                            case HTTP1 -> new Http1Session(client, http1).start();
                            case HTTP2 -> new Http2Session(client).start();
                            case OTHER -> new TcpSession(client).start();
                        }
                    })
                    .start();
        } else {
            new TcpSession(client).start();
        }
    }

    void drain(LiveService service, String port) {
        loop.execute(() -> List.copyOf(clients).stream()
                .filter(client ->
                        client.service == service && client.port.name().equals(port))
                .forEach(Client::drain));
    }
}
