package io.fairlead.proxy.http1;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * One loop's idle HTTP/1 connections to pods. Each serves only the client connection that it was opened for, since a
 * pod may remember who is on it.
 */
public final class Http1Pool {
    private final Map<Target, LinkedHashMap<Client, Http1Link>> idle = new HashMap<>();
    private final Set<Target> closingUnannounced = Collections.newSetFromMap(new WeakHashMap<>());

    Future<Http1Link> acquire(Client client, Target target, Duration timeout, boolean repeatable) {
        LinkedHashMap<Client, Http1Link> links = idle.get(target);
        if (links != null) {
            Http1Link own = links.remove(client);
            if (own != null) {
                boolean risky = own.closesLate() && (!repeatable || closesUnannounced(target));
                if (!risky && target.reachable() && own.channel.isActive()) {
                    return client.loop.newSucceededFuture(own);
                }
                own.channel.close();
            }
            // A pod may take no more connections than its limit, and then an idle one would block the new one.
            int room = Math.max(0, client.service.room(target));
            while (links.size() > room) {
                links.pollFirstEntry().getValue().channel.close();
            }
        }
        Future<Channel> dialled = client.dial(target, timeout);
        return Transport.after(dialled, client.loop, () -> new Http1Link(dialled.getNow(), target, this, client));
    }

    /** Each stale link costs a request the wait for the late close, so that pod's links are not used again. */
    void foundStale(Http1Link link) {
        if (link.closesLate()) {
            closingUnannounced.add(link.target);
        }
    }

    boolean closesUnannounced(Target target) {
        return closingUnannounced.contains(target);
    }

    void add(Http1Link link) {
        idle.computeIfAbsent(link.target, _ -> new LinkedHashMap<>()).putLast(link.client, link);
    }

    void remove(Http1Link link) {
        idle.computeIfPresent(link.target, (_, links) -> {
            links.remove(link.client, link);
            return links.isEmpty() ? null : links;
        });
    }
}
