package io.fairlead.api.checks;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A BGPPeer's peerAddress.
 *
 * @param link the interface that a link-local address names after its percent sign
 */
record RouterAddress(Ip ip, @Nullable String link) {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):\\d+");
    private static final Pattern WITH_LINK = Pattern.compile("([^%]*)%([^\\s/:%\\p{C}]{1,15})");

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static RouterAddress parse(String typed) {
        String text = typed.strip();
        if (WITH_PORT.matcher(text).matches()) {
            throw refusal(text, "has a port. Put that into peerPort");
        }
        if (text.matches(".*/\\d+")) {
            throw refusal(text, "has a prefix length. Write the router's own address alone");
        }
        if (text.matches("(?i)[a-z0-9.-]*[a-z][a-z0-9.-]*")) {
            throw refusal(text, "is not an IP address. Names are not looked up, so write the router's address");
        }
        String bare = text.replaceFirst("^\\[(.*)]$", "$1");
        Matcher scoped = WITH_LINK.matcher(bare);
        RouterAddress address = scoped.matches()
                ? new RouterAddress(ip(scoped.group(1)), scoped.group(2))
                : new RouterAddress(ip(bare.replaceFirst("%$", "")), null);
        InetAddress plain = address.ip.toInetAddress();
        boolean linkLocal = address.ip.family() == Family.IPv6 && plain.isLinkLocalAddress();
        if (plain.isAnyLocalAddress() || plain.isMulticastAddress()) {
            throw refusal(text, "is not one that a router can be dialled at");
        }
        if (linkLocal && address.link == null) {
            throw refusal(
                    text,
                    "is link-local. Add the node's link, as in " + address.ip + "%eth0, or set interface instead");
        }
        if (!linkLocal && address.link != null) {
            throw refusal(text, "names an interface, which only a link-local address can. Write " + address.ip);
        }
        return address;
    }

    private static Ip ip(String text) {
        return PeerReader.parse("peerAddress", text);
    }

    private static IllegalArgumentException refusal(String typed, String why) {
        return new IllegalArgumentException("peerAddress " + Text.quote(typed) + " " + why);
    }
}
