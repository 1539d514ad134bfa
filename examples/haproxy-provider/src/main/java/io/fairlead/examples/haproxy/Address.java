package io.fairlead.examples.haproxy;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;

/**
 * An IP address that has been checked, and so is safe to write into a configuration.
 *
 * @param family as a Service's ipFamilies spells it
 */
record Address(String text, String family) {
    static Optional<Address> parse(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        try {
            InetAddress parsed = InetAddress.ofLiteral(text);
            // Java also reads 10.1, 010.0.0.1 and fe80::1%eth0, on which programs do not agree.
            return parsed instanceof Inet4Address
                    ? Optional.of(new Address(text, "IPv4")).filter(_ -> text.equals(parsed.getHostAddress()))
                    : Optional.of(new Address(text, "IPv6")).filter(_ -> text.matches("[0-9a-f:]+"));
        } catch (IllegalArgumentException notAnAddress) {
            return Optional.empty();
        }
    }

    /** Whether it is an address and a prefix length, as in 192.0.2.0/24. */
    static boolean isRange(String text) {
        String[] parts = text.split("/", -1);
        return parts.length == 2
                && parts[1].matches("0|[1-9][0-9]{0,2}")
                && parse(parts[0])
                        .filter(start -> start.text.equals(parts[0]))
                        .filter(start -> Integer.parseInt(parts[1]) <= (start.isIpv4() ? 32 : 128))
                        .isPresent();
    }

    String withPort(int port) {
        return (isIpv4() ? text : "[" + text + "]") + ":" + port;
    }

    private boolean isIpv4() {
        return family.equals("IPv4");
    }
}
