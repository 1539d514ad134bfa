package io.fairlead.kubeconfig;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Go's rules for the servers that are dialled directly although the environment names a proxy. */
final class NoProxy {
    private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.+)]|([^:]+)):([0-9]+)");

    private NoProxy() {}

    static boolean covers(String list, Url server) {
        Optional<Ip> address = Ip.tryParse(server.host());
        return server.host().equals("localhost")
                || address.filter(ip -> ip.toInetAddress().isLoopbackAddress()).isPresent()
                || Stream.of(list.toLowerCase(Locale.ROOT).split(","))
                        .map(String::strip)
                        .anyMatch(entry -> matches(entry, server, address));
    }

    private static boolean matches(String entry, Url server, Optional<Ip> address) {
        if (entry.equals("*")) {
            return true;
        }
        if (entry.contains("/")) {
            return address.filter(ip -> inSubnet(entry, ip)).isPresent();
        }
        String host = entry;
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            if (!withPort.group(3).equals(Integer.toString(server.port()))) {
                return false;
            }
            host = withPort.group(withPort.group(1) == null ? 2 : 1);
        }
        if (address.isPresent()) {
            return address.equals(Ip.tryParse(host));
        }
        String domain = host.startsWith("*.") ? host.substring(1) : host;
        return !domain.isEmpty()
                && (server.host().equals(domain)
                        || server.host().endsWith(domain.startsWith(".") ? domain : "." + domain));
    }

    private static boolean inSubnet(String entry, Ip address) {
        try {
            return Subnet.parse(entry).contains(address);
        } catch (IllegalArgumentException notASubnet) {
            return false;
        }
    }
}
