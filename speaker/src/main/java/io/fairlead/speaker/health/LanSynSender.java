package io.fairlead.speaker.health;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.ProbeStatus.Result;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.link.Capture;
import io.fairlead.speaker.link.TcpCodec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Gatherers;

/**
 * Tries a Service's address as a client on the LAN would. An ordinary socket would be caught by this node's own
 * kube-proxy, so the SYN is written on the wire. The kernel knows of no such connection, and resets it.
 */
final class LanSynSender {
    private static final int TRIES = 4;
    private static final Duration GAP = Duration.ofMillis(400);
    private static final int BUFFER_BYTES = 1 << 16;

    private LanSynSender() {}

    static List<Result> all(List<ProbeStatus.Entrance> entrances, List<Link> links) {
        return entrances.stream()
                .limit(ProbeStatus.MAX_ENTRANCES)
                .gather(Gatherers.mapConcurrent(ProbeStatus.MAX_ENTRANCES, entrance -> at(entrance, links)))
                .toList();
    }

    private static Result at(ProbeStatus.Entrance entrance, List<Link> links) {
        // Bound and not listening, so that no real connection has the port.
        try (Socket port = new Socket(Proxy.NO_PROXY)) {
            Ip source = Ip.parse(entrance.source());
            Link link = links.stream()
                    .filter(each -> each.name().equals(entrance.interfaceName()))
                    .findFirst()
                    .orElse(null);
            if (link == null) {
                return Result.NotTried;
            }
            port.bind(new InetSocketAddress(source.toInetAddress(), 0));
            return send(
                    link,
                    new TcpCodec(
                            link.mac(),
                            Mac.parse(entrance.mac()),
                            source,
                            port.getLocalPort(),
                            Ip.parse(entrance.address()),
                            entrance.port(),
                            ThreadLocalRandom.current().nextInt()));
        } catch (IOException | IllegalArgumentException cannotSend) {
            return Result.NotTried;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            return Result.NotTried;
        }
    }

    private static Result send(Link link, TcpCodec tcp) throws IOException, InterruptedException {
        BlockingQueue<Boolean> replies = new LinkedBlockingQueue<>(1);
        try (Capture capture = new Capture(
                link.name(),
                link.mac(),
                tcp.filter(),
                BUFFER_BYTES,
                frame -> tcp.accepted(frame).ifPresent(replies::offer))) {
            Boolean accepted = null;
            for (int sent = 0; sent < TRIES && accepted == null; sent++) {
                if (!capture.send(tcp.syn())) {
                    return Result.NotTried;
                }
                accepted = replies.poll(GAP.toMillis(), MILLISECONDS);
            }
            if (accepted != null) {
                return accepted ? Result.Connected : Result.Refused;
            }
            // A silence is evidence only if nothing waits to be read.
            return capture.catchUp().getAsBoolean() && replies.isEmpty() ? Result.TimedOut : Result.NotTried;
        }
    }
}
