package io.fairlead.speaker.wire;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.net.Ip;
import io.fairlead.api.net.Link;
import io.fairlead.api.net.Mac;
import io.fairlead.api.net.Subnet;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the node's interfaces, routes and neighbours from the kernel. */
public final class LinkScanner {
    private static final Path SYS = Path.of("/sys/class/net");
    private static final Path PROC = Path.of("/proc/self/net");
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final int IFF_NOARP = 0x80;
    private static final String ARPHRD_ETHER = "1";

    /** The incarnation differs after the link has lost its carrier, changed its MAC or been made anew, however briefly. */
    public record Scanned(Link link, String incarnation) {}

    public record Neighbour(String link, Mac mac, Ip address) {}

    /** Index numbers are not reused, so a pod's interface is looked into only once. */
    private Set<Integer> podInterfaces = Set.of();

    public List<Scanned> scan() throws IOException {
        Set<String> routed = new HashSet<>();
        rows("route")
                .filter(row -> row[1].equals("00000000") && row[7].equals("00000000"))
                .forEach(row -> routed.add(row[0]));
        rows("ipv6_route").filter(row -> row[1].equals("00")).forEach(row -> routed.add(row[9]));
        List<Scanned> found = new ArrayList<>();
        Set<Integer> pods = new HashSet<>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
            List<Subnet> subnets = subnets(each);
            boolean onLan =
                    routed.contains(each.getName()) || subnets.stream().anyMatch(subnet -> subnet.hostBits() > 0);
            try {
                if (!onLan && (podInterfaces.contains(each.getIndex()) || isVeth(each))) {
                    pods.add(each.getIndex());
                } else if (canAnnounce(each)) {
                    Link link = new Link(
                            each.getName(),
                            Mac.parse(attribute(each, "address")),
                            subnets,
                            routed.contains(each.getName()));
                    found.add(new Scanned(
                            link, each.getIndex() + "/" + link.mac() + "/" + attribute(each, "carrier_changes")));
                }
            } catch (IOException vanished) {
                // It went away during the scan.
            }
        }
        podInterfaces = pods;
        found.sort(Comparator.comparing(scanned -> scanned.link.name()));
        return found;
    }

    private static List<Subnet> subnets(NetworkInterface each) {
        return each.getInterfaceAddresses().stream()
                .filter(own -> !own.getAddress().isLinkLocalAddress())
                .map(own -> new Subnet(Ip.of(own.getAddress().getAddress()), own.getNetworkPrefixLength()))
                .sorted(Comparator.comparing(Subnet::address))
                .toList();
    }

    private static boolean isVeth(NetworkInterface each) throws IOException {
        return !attribute(each, "iflink").equals(Integer.toString(each.getIndex()))
                && !attribute(each, "uevent").contains("DEVTYPE=");
    }

    private static boolean canAnnounce(NetworkInterface each) throws IOException {
        return !each.isLoopback()
                && attribute(each, "type").equals(ARPHRD_ETHER)
                && each.isUp()
                && (Integer.decode(attribute(each, "flags")) & IFF_NOARP) == 0
                && !Files.exists(SYS.resolve(each.getName()).resolve("master"));
    }

    private static String attribute(NetworkInterface each, String name) throws IOException {
        return Files.readString(SYS.resolve(each.getName()).resolve(name)).strip();
    }

    /** The IPv4 neighbours that the kernel has resolved, gateways first. */
    public static List<Neighbour> neighbours() throws IOException {
        Set<Ip> gateways = rows("route")
                .map(row -> Ip.of(ByteBuffer.allocate(4)
                        .order(ByteOrder.nativeOrder())
                        .putInt(Integer.parseUnsignedInt(row[2], 16))
                        .array()))
                .collect(toSet());
        return rows("arp")
                .filter(row -> row[1].equals("0x1") && !row[2].equals("0x0"))
                .map(row -> new Neighbour(row[5], Mac.parse(row[3]), Ip.parse(row[0])))
                .sorted(Comparator.comparing(neighbour -> !gateways.contains(neighbour.address)))
                .toList();
    }

    private static Stream<String[]> rows(String table) throws IOException {
        Path file = PROC.resolve(table);
        // ipv6_route has no heading, and is missing where IPv6 is off.
        return Files.exists(file)
                ? Files.readAllLines(file).stream()
                        .skip(table.equals("ipv6_route") ? 0 : 1)
                        .map(line -> SPACES.split(line.strip(), -1))
                : Stream.empty();
    }
}
