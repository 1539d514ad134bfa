package io.fairlead.proxy.http1;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.http.HttpRules;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** One loop's idle HTTP/1 connections to pods. The newest is used first, so that spare ones expire. */
public final class Http1Pool {
    private final Map<Target, ArrayDeque<Http1Link>> idle = new HashMap<>();
    private final Set<Target> closingUnannounced = Collections.newSetFromMap(new WeakHashMap<>());

    Future<Http1Link> acquire(Client client, Target target, Duration timeout, boolean repeatable) {
        ArrayDeque<Http1Link> links =
                target.reachable() && HttpRules.sharesLinks(client.service) ? idle.get(target) : null;
        while (links != null && !links.isEmpty()) {
            Http1Link link = links.removeLast();
            if (link.mayBeStale() && (!repeatable || closesUnannounced(target))) {
                // Left open, it would block a pod that takes one connection at a time.
                link.channel.close();
            } else if (link.channel.isActive()) {
                return client.loop.newSucceededFuture(link);
            }
        }
        Future<Channel> dialled = client.dial(target, timeout);
        return Transport.after(
                dialled, client.loop, () -> new Http1Link(dialled.getNow(), target, this, client.service));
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
