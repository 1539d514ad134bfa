package io.fairlead.bgp;

import io.fairlead.bgp.bfd.BfdSettings;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.PeerSettings;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts, adjusts and ends the BFD of one router, on BFD's own thread. A session that is up goes on even when nothing needs it
 * any more, because routers take its end for a failure and drop the routes.
 */
final class PathWatch {
    private static final Logger LOG = LoggerFactory.getLogger(PathWatch.class);
    private static final long RETRY_MS = 1_000;

    /**
     * What the BGP session asks for.
     *
     * @param ends null before there has been a connection to this router
     * @param needed whether to start BFD if it is not up
     */
    record Wish(BfdLink.@Nullable Ends ends, PeerSettings peer, boolean needed) {}

    private final EventLoop loop;
    private final BfdPorts ports;
    private final Consumer<PeerReport.@Nullable Bfd> listener;
    private final Runnable onSilence;
    private final Alarm retry;
    private @Nullable Wish wish;
    private @Nullable BfdLink link;
    private PeerReport.@Nullable Bfd reported;

    /** The callbacks run on BFD's thread. */
    PathWatch(EventLoop loop, BfdPorts ports, Consumer<PeerReport.@Nullable Bfd> listener, Runnable onSilence) {
        this.loop = loop;
        this.ports = ports;
        this.listener = listener;
        this.onSilence = onSilence;
        retry = new Alarm(loop, this::settle);
    }

    /** From any thread. */
    void follow(Wish next) {
        loop.execute(() -> {
            wish = next;
            settle();
        });
    }

    /** From any thread. For a restart, the router is asked to wait for the next process. */
    void stop(boolean forRestart) {
        loop.execute(() -> {
            if (link != null && forRestart && wish != null && wish.peer.bfd() != null) {
                link.suspend(wish.peer.timers().restartSeconds());
            } else if (link != null) {
                link.turnOff();
            }
            link = null;
            wish = null;
        });
    }

    private void settle() {
        Wish now = wish;
        if (now == null) {
            return;
        }
        BfdSettings settings = now.peer.bfd();
        BfdLink.Ends ends = now.ends;
        boolean needed = now.needed && settings != null;
        if (link != null && !link.ends.equals(ends)) {
            link.turnOff();
            link = null;
        } else if (link != null && link.state() != BfdState.Up && !(needed && link.wasOpenedFor(now.peer))) {
            link.close();
            link = null;
        }
        if (link == null && needed && ends != null && settings != null) {
            try {
                link = new BfdLink(loop, ports, ends, now.peer, onSilence, () -> loop.execute(this::settle));
            } catch (IOException failure) {
                retry.ringBy(Alarm.nowMs() + RETRY_MS);
                report(new PeerReport.Bfd(BfdState.Down, false, failure.getMessage()), now.peer);
                return;
            }
        }
        if (link != null) {
            link.change(settings);
        }
        report(
                link == null || settings == null ? null : new PeerReport.Bfd(link.state(), link.isMultihop(), null),
                now.peer);
    }

    private void report(PeerReport.@Nullable Bfd bfd, PeerSettings peer) {
        if (Objects.equals(bfd, reported)) {
            return;
        }
        reported = bfd;
        if (bfd != null && bfd.trouble() != null) {
            LOG.warn("BFD: {}", bfd.trouble());
        } else if (bfd != null && bfd.state() == BfdState.Up) {
            LOG.info("BFD: the path to {} is up", peer.dial());
        }
        listener.accept(bfd);
    }
}
