package io.fairlead.bgp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Trouble;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollChannelOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.NoRouteToHostException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the TCP connections to routers, or says in plain words why not. */
final class Dialler {
    /** What a router takes for one neighbour. */
    private record Neighbour(Ip own, Ip router, @Nullable String link, int port) {}

    private final Map<Neighbour, Supplier<String>> inUse = new HashMap<>();

    /** One of the two callbacks runs, perhaps before this returns. */
    void dial(
            Channel socket,
            Supplier<String> peer,
            PeerSettings.Dial dial,
            Runnable connected,
            Consumer<Trouble> failed) {
        try {
            var router = new InetSocketAddress(Sockets.scoped(dial.address(), dial.interfaceName()), dial.port());
            Optional<Trouble> obstacle = reserve(socket, peer, dial, router);
            if (obstacle.isPresent()) {
                failed.accept(obstacle.get());
                return;
            }
            Sockets.markAsRouting(socket, dial.address());
            socket.config().setOption(ChannelOption.TCP_NODELAY, true);
            if (dial.password() != null) {
                socket.config()
                        .setOption(
                                EpollChannelOption.TCP_MD5SIG,
                                Map.of(router.getAddress(), dial.password().getBytes(UTF_8)));
            }
            Ip source = dial.source();
            socket.connect(
                            router,
                            source == null
                                    ? null
                                    : new InetSocketAddress(Sockets.scoped(source, dial.interfaceName()), 0))
                    .addListener(result -> {
                        if (result.isSuccess()) {
                            connected.run();
                        } else {
                            failed.accept(inWords(dial, result.cause()));
                        }
                    });
        } catch (IOException | UncheckedIOException | ChannelException | IllegalArgumentException failure) {
            failed.accept(inWords(dial, failure));
        }
    }

    /** With graceful restart, a router drops a session as soon as a second connection comes from the same address. */
    private Optional<Trouble> reserve(
            Channel socket, Supplier<String> peer, PeerSettings.Dial dial, InetSocketAddress router)
            throws IOException {
        Ip source = dial.source();
        if (source != null && NetworkInterface.getByInetAddress(source.toInetAddress()) == null) {
            return Optional.of(Trouble.noSource(source));
        }
        Ip own = source != null ? source : HostNetwork.sourceFor(router).orElse(null);
        if (own == null) {
            return Optional.of(Trouble.noRoute(dial));
        }
        Neighbour neighbour = new Neighbour(own, dial.address(), dial.interfaceName(), dial.port());
        Supplier<String> first = inUse.get(neighbour);
        if (first != null) {
            return Optional.of(Trouble.duplicateOf(first.get()));
        }
        // The kernel's table can skip a row while others come and go, so it takes two looks to find it clear.
        for (int look = 0; look < 2; look++) {
            if (HostNetwork.hasSession(own, dial.address(), dial.port())) {
                return Optional.of(Trouble.anotherDaemon(dial));
            }
        }
        inUse.put(neighbour, peer);
        socket.closeFuture().addListener(_ -> inUse.remove(neighbour));
        return Optional.empty();
    }

    private static Trouble inWords(PeerSettings.Dial dial, Throwable failure) {
        // Netty puts the system call and the error's number before the C library's words.
        String cause = Text.cause(failure).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
        if (failure instanceof NoRouteToHostException || cause.startsWith("No route to host")) {
            return Trouble.absent(dial);
        }
        if (cause.contains("reset by peer")) {
            return Trouble.rejected(dial);
        }
        return failure instanceof ConnectException && cause.contains("refused")
                ? Trouble.refused(dial)
                : Trouble.unreachable(dial, cause);
    }
}
