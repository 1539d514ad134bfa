package io.fairlead.proxy.http2;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.http.HttpRules;
import io.fairlead.proxy.schedule.Target;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One loop's HTTP/2 connections to pods. Streams share one until it is full. */
public final class Http2Pool {
    /** {@code owner} is set under the PROXY protocol, where a connection speaks for one client. */
    private record Key(Target target, @Nullable Client owner) {}

    private final Map<Key, List<Http2Link>> links = new HashMap<>();

    Future<Http2StreamChannel> openStream(Client client, Target target, Duration timeout) {
        Promise<Http2StreamChannel> opened = client.loop.newPromise();
        open(new Key(target, HttpRules.sharesLinks(client.service) ? null : client), client, timeout, opened);
        return opened;
    }

    private void open(Key key, Client client, Duration timeout, Promise<Http2StreamChannel> opened) {
        Http2Link link = withRoom(key, client, timeout);
        if (link.ready.isSuccess()) {
            link.openStream(opened);
            return;
        }
        link.ready.addListener(ready -> {
            if (ready.isSuccess()) {
                // Only now is it known how many streams the pod takes, and others may have been first.
                open(key, client, timeout, opened);
            } else {
                opened.setFailure(ready.cause());
            }
        });
    }

    private Http2Link withRoom(Key key, Client client, Duration timeout) {
        for (Http2Link link : links.getOrDefault(key, List.of())) {
            if (link.hasRoom()) {
                return link;
            }
        }
        Http2Link link = new Http2Link(client.loop);
        links.computeIfAbsent(key, _ -> new ArrayList<>()).add(link);
        Runnable onClose = () -> links.computeIfPresent(key, (_, open) -> {
            open.remove(link);
            return open.isEmpty() ? null : open;
        });
        link.connect(client, key.target(), timeout, onClose);
        return link;
    }
}
