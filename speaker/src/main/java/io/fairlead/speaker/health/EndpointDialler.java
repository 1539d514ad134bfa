package io.fairlead.speaker.health;

import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.ProbeStatus.Result;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;

/** Opens a TCP connection and closes it again, with nothing sent or read. */
final class EndpointDialler {
    /** Long enough for a lost SYN to be sent once more. */
    private static final Duration PATIENCE = Duration.ofMillis(1500);

    private EndpointDialler() {}

    static List<Result> all(List<ProbeStatus.Target> targets) {
        return targets.stream()
                .limit(ProbeStatus.MAX_TARGETS)
                .gather(Gatherers.mapConcurrent(ProbeStatus.MAX_TARGETS, EndpointDialler::at))
                .toList();
    }

    private static Result at(ProbeStatus.Target target) {
        Optional<InetAddress> address =
                Ip.tryParse(target.address()).map(Ip::toInetAddress).filter(EndpointDialler::couldBeAPod);
        if (address.isEmpty() || target.port() < 1 || target.port() > 65535) {
            return Result.NotTried;
        }
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address.get(), target.port()), (int) PATIENCE.toMillis());
            return Result.Connected;
        } catch (SocketTimeoutException silence) {
            return Result.TimedOut;
        } catch (IOException failure) {
            return Text.cause(failure).contains("refused") ? Result.Refused : Result.Unreachable;
        }
    }

    /** The speaker is on the node's own network, which has things that no Service should lead to. */
    static boolean couldBeAPod(InetAddress address) {
        return !(address.isLoopbackAddress()
                || address.isLinkLocalAddress()
                || address.isMulticastAddress()
                || address.isAnyLocalAddress());
    }
}
