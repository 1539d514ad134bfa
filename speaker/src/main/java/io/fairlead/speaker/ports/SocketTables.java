package io.fairlead.speaker.ports;

import io.fairlead.api.v1beta1.OwnPorts;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the kernel's tables of sockets. */
final class SocketTables {
    private static final String LISTENING = "0A";
    private static final String UNCONNECTED = "07";

    private SocketTables() {}

    /** Leaves out the sockets that only the node itself can reach. {@code folder} is /proc/net. */
    static Set<OwnPorts.Listener> listeners(Path folder) throws IOException {
        Set<OwnPorts.Listener> found = new HashSet<>();
        for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
            // Those of IPv6 are missing where that is off.
            if (table.endsWith("6") && !Files.exists(folder.resolve(table))) {
                continue;
            }
            boolean tcp = table.startsWith("tcp");
            try (Stream<String> lines = Files.lines(folder.resolve(table))) {
                Stream<String[]> rows = lines.skip(1).map(line -> line.strip().split(" +", 5));
                // Listeners come first, so a busy node's connections are never read.
                (tcp ? rows.takeWhile(row -> row[3].equals(LISTENING)) : rows.filter(row -> row[3].equals(UNCONNECTED)))
                        .forEach(row -> listener(tcp ? "TCP" : "UDP", row[1]).ifPresent(found::add));
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            }
        }
        return found;
    }

    /** The kernel writes an address as words of 32 bits, in the processor's byte order. */
    private static Optional<OwnPorts.Listener> listener(String protocol, String addressAndPort) {
        int colon = addressAndPort.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < colon; at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(addressAndPort, at, at + 8));
        }
        // By way of InetAddress, an IPv4 address inside IPv6 becomes plain.
        InetAddress bound = Ip.of(bytes.array()).toInetAddress();
        String port = protocol + "/" + Integer.parseInt(addressAndPort.substring(colon + 1), 16);
        return Optional.of(new OwnPorts.Listener(
                        port,
                        bound.isAnyLocalAddress()
                                ? null
                                : Ip.of(bound.getAddress()).toString()))
                .filter(_ -> !bound.isLoopbackAddress() && !bound.isLinkLocalAddress());
    }
}
