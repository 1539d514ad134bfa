package io.fairlead.bgp;

import io.fairlead.bgp.session.LocalEnd;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.io.IOException;
import java.math.BigInteger;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the node's addresses, routes and connections from the kernel. */
final class HostNetwork {
    private static final Path TABLES = Path.of("/proc/self/net");
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final String ESTABLISHED = "01";
    private static final int BGP_PORT = 179;

    /** The flags of an IPv6 address that is temporary, a duplicate, deprecated or still being checked. */
    private static final int FLEETING = 0x01 | 0x08 | 0x20 | 0x40;

    private static final int PERMANENT = 0x80;

    private HostNetwork() {}

    /** The address that a connection to the router would have, unless there is no route. It sends nothing. */
    static Optional<Ip> sourceFor(InetSocketAddress router) throws SocketException {
        try (DatagramSocket socket = new DatagramSocket()) {
            try {
                socket.connect(router);
            } catch (SocketException noRoute) {
                return Optional.empty();
            }
            return Optional.of(Ip.of(socket.getLocalAddress().getAddress()));
        }
    }

    /**
     * Whether some process has a BGP connection between these two addresses, whichever side opened it. One that its process
     * has closed, as the last speaker has, does not count.
     */
    static boolean hasSession(Ip own, Ip router, int routersPort) throws IOException {
        if (own.family() == Family.IPv6) {
            return hasSession("tcp6", own.bytes(), router.bytes(), routersPort);
        }
        return hasSession("tcp", own.bytes(), router.bytes(), routersPort)
                || hasSession("tcp6", mapped(own), mapped(router), routersPort);
    }

    private static boolean hasSession(String table, byte[] own, byte[] router, int routersPort) throws IOException {
        String here = asInTable(own);
        String there = asInTable(router);
        return rows(table, there).stream()
                .filter(row -> row[1].startsWith(here) && row[2].startsWith(there) && row[3].equals(ESTABLISHED))
                .anyMatch(row -> portOf(row[1]) == BGP_PORT || portOf(row[2]) == routersPort);
    }

    private static byte[] mapped(Ip ipv4) {
        return ByteBuffer.allocate(16)
                .putLong(0)
                .putInt(0xffff)
                .put(ipv4.bytes())
                .array();
    }

    private static String asInTable(byte[] address) {
        StringBuilder text = new StringBuilder();
        ByteBuffer words = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder());
        while (words.hasRemaining()) {
            text.append(HexFormat.of().withUpperCase().toHexDigits(words.getInt()));
        }
        return text.append(':').toString();
    }

    private static int portOf(String end) {
        return Integer.parseInt(end.substring(end.indexOf(':') + 1), 16);
    }

    static LocalEnd localEnd(InetAddress own, PeerSettings.Dial dial) throws IOException {
        NetworkInterface link = dial.interfaceName() != null
                ? NetworkInterface.getByName(dial.interfaceName())
                : NetworkInterface.getByInetAddress(own);
        List<Subnet> subnets = Stream.ofNullable(link)
                .flatMap(found -> found.getInterfaceAddresses().stream())
                .map(each -> new Subnet(Ip.of(each.getAddress().getAddress()), each.getNetworkPrefixLength()))
                .toList();
        Map<Ip, Integer> flags = new HashMap<>();
        rows("if_inet6", "")
                .forEach(row ->
                        flags.put(new Ip(Family.IPv6, new BigInteger(row[0], 16)), Integer.parseInt(row[4], 16)));
        return new LocalEnd(
                Ip.of(own.getAddress()),
                lastingFirst(subnets, flags),
                subnets.stream().anyMatch(subnet -> subnet.contains(dial.address())));
    }

    /** An address with no subnet may be a floating one. One that is on its way out is kept only for want of another. */
    static List<Ip> lastingFirst(List<Subnet> subnets, Map<Ip, Integer> flags) {
        List<Subnet> lasting = subnets.stream()
                .filter(each -> (flags.getOrDefault(each.address(), 0) & FLEETING) == 0)
                .toList();
        return subnets.stream()
                .filter(each -> lasting.contains(each) || lasting.stream().noneMatch(other -> isLike(each, other)))
                .sorted(Comparator.comparing((Subnet each) -> each.hostBits() == 0)
                        .thenComparing(each -> (flags.getOrDefault(each.address(), 0) & PERMANENT) == 0)
                        .thenComparing(Subnet::address))
                .map(Subnet::address)
                .toList();
    }

    private static boolean isLike(Subnet one, Subnet other) {
        return one.address().family() == other.address().family()
                && one.address().toInetAddress().isLinkLocalAddress()
                        == other.address().toInetAddress().isLinkLocalAddress();
    }

    /** A table can be long, and those of IPv6 are missing where that is off. */
    private static List<String[]> rows(String table, String containing) throws IOException {
        Path file = TABLES.resolve(table);
        if (!Files.exists(file)) {
            return List.of();
        }
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.contains(containing))
                    .map(line -> SPACES.split(line.strip(), -1))
                    .toList();
        }
    }
}
