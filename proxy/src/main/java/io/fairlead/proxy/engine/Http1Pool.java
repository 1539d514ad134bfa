package io.fairlead.proxy.engine;

import io.fairlead.model.annotations.BalanceOptions.ProxyProtocol;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** One loop's idle HTTP/1 connections to pods. The newest is used first, so that spare ones expire. */
final class Http1Pool {
    private final Map<Target, ArrayDeque<Http1Link>> idle = new HashMap<>();
    private final Set<Target> closingUnannounced = Collections.newSetFromMap(new WeakHashMap<>());

    /** A connection that began with a PROXY header belongs to that one client. */
    static boolean shares(LiveService service) {
        return service.options().proxyProtocol() == ProxyProtocol.NONE;
    }

    Future<Http1Link> acquire(Client client, Target target, Duration timeout, boolean repeatable) {
        ArrayDeque<Http1Link> links = target.reachable() && shares(client.service) ? idle.get(target) : null;
        while (links != null && !links.isEmpty()) {
            Http1Link link = links.removeLast();
            if (link.mayBeStale() && (!repeatable || closesUnannounced(target))) {
                // Left open, it would block a pod that takes one connection at a time.
                link.channel.close();
            } else if (link.channel.isActive()) {
                return client.worker.loop.newSucceededFuture(link);
            }
        }
        Promise<Http1Link> ready = client.worker.loop.newPromise();
        Future<Channel> dialled = client.dial(target, timeout);
        dialled.addListener(_ -> {
            if (dialled.isSuccess()) {
                ready.setSuccess(new Http1Link(dialled.getNow(), target, this, client.service));
            } else {
                ready.setFailure(dialled.cause());
            }
        });
        return ready;
    }

    /** Each stale link costs a request the wait for the late close, so that pod's links are not used again. */
    void foundStale(Http1Link link) {
        closingUnannounced.add(link.target);
    }

    boolean closesUnannounced(Target target) {
        return closingUnannounced.contains(target);
    }

    void add(Http1Link link) {
        idle.computeIfAbsent(link.target, _ -> new ArrayDeque<>()).addLast(link);
    }

    void remove(Http1Link link) {
        idle.computeIfPresent(link.target, (_, links) -> {
            links.remove(link);
            return links.isEmpty() ? null : links;
        });
    }
}
