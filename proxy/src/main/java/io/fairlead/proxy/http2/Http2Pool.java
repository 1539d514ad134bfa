package io.fairlead.proxy.http2;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.schedule.Target;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.PromiseNotifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's HTTP/2 connections to pods. Its streams share one until it is full, and no other client's join them. */
final class Http2Pool {
    private final Client client;
    private final Map<Target, List<Http2Link>> links = new HashMap<>();
    private @Nullable Target login;

    Http2Pool(Client client) {
        this.client = client;
    }

    /** The pod that gets all streams, once it may have bound a login to its connection. */
    @Nullable
    Target login() {
        return login;
    }

    /** Keeps a pod's connection for as long as the client's, and the other way round. */
    void keepTo(Http2Link link) {
        if (login == null) {
            login = link.target;
            link.holdLogin();
            client.channel.closeFuture().addListener(_ -> link.dropLogin());
            link.codec.channel().closeFuture().addListener(_ -> {
                login = null;
                client.drain();
            });
        }
    }

    /** Gives a connection to the pod on which one stream has its place. */
    Future<Http2Link> reserve(Target target, Duration timeout) {
        Http2Link link = withRoom(target, timeout);
        if (link.ready.isSuccess()) {
            link.reserve();
            return link.ready;
        }
        Promise<Http2Link> reserved = client.loop.newPromise();
        link.ready.addListener(ready -> {
            if (ready.isSuccess()) {
                // Only now is it known how many streams the pod takes, and others may have been first.
                PromiseNotifier.cascade(reserve(target, timeout), reserved);
            } else {
                reserved.setFailure(ready.cause());
            }
        });
        return reserved;
    }

    private Http2Link withRoom(Target target, Duration timeout) {
        for (Http2Link link : links.getOrDefault(target, List.of())) {
            if (link.hasRoom()) {
                return link;
            }
        }
        Http2Link link = new Http2Link(client.loop, target);
        links.computeIfAbsent(target, _ -> new ArrayList<>()).add(link);
        Runnable onClose = () -> links.computeIfPresent(target, (_, open) -> {
            open.remove(link);
            return open.isEmpty() ? null : open;
        });
        link.connect(client, timeout, onClose);
        return link;
    }
}
