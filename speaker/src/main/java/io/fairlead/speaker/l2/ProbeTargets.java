package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The addresses at which a partner's kernel may answer on one link. Any of them can be a floating one that leaves, so
 * while the current one is silent the others are tried too, and whichever replies becomes the current one.
 */
final class ProbeTargets {
    static final Subnet LINK_LOCAL = Subnet.parse("fe80::/64");

    private final Mac mac;
    private List<Ip> all;
    private Ip current;
    private boolean borrowed;
    private List<Subnet> onThisLink = List.of();

    ProbeTargets(Mac mac) {
        this.mac = mac;
        current = linkLocalOf(mac);
        all = List.of();
    }

    /** As Linux makes it by default, by RFC 4291's appendix A. */
    static Ip linkLocalOf(Mac mac) {
        long identifier = ((mac.bits() >>> 24 ^ 0x02_0000) << 40) | 0xff_fe00_0000L | (mac.bits() & 0xff_ffff);
        return LINK_LOCAL.address().plus(new BigInteger(Long.toUnsignedString(identifier)));
    }

    /**
     * With nothing to ping, it borrows: the link-local address, and IPv4 addresses of the partner's other links, for which
     * Linux answers ARP on any link.
     */
    void set(List<Ip> pingable, List<Link> partnersLinks) {
        borrowed = pingable.isEmpty();
        onThisLink = partnersLinks.stream()
                .filter(link -> link.mac().equals(mac))
                .flatMap(link -> link.subnets().stream())
                .toList();
        List<Ip> fresh = borrowed
                ? Stream.concat(
                                Stream.of(linkLocalOf(mac)),
                                partnersLinks.stream()
                                        .sorted(Comparator.comparing(link -> !link.defaultRoute()))
                                        .flatMap(link -> link.subnets().stream().map(Subnet::address))
                                        .filter(address -> address.family() == Family.IPv4)
                                        .limit(2))
                        .toList()
                : pingable;
        current = fresh.contains(current) ? current : fresh.getFirst();
        all = fresh;
    }

    Ip current() {
        return current;
    }

    boolean contains(Ip address) {
        return all.contains(address);
    }

    boolean needsArp(Ip address) {
        return borrowed && address.family() == Family.IPv4;
    }

    /** Whether the partner has the address on another link. */
    boolean isElsewhere(Ip address) {
        return needsArp(address)
                && onThisLink.stream().noneMatch(subnet -> subnet.address().equals(address));
    }

    /** The current one, and after a silent round one other, in turn. */
    List<Ip> inRound(int silentRounds) {
        if (silentRounds == 0 || all.size() == 1) {
            return List.of(current);
        }
        return List.of(
                current, all.get((all.indexOf(current) + 1 + (silentRounds - 1) % (all.size() - 1)) % all.size()));
    }

    /** Returns whether that is a change. */
    boolean prefer(Ip replying) {
        boolean changed = !replying.equals(current);
        current = replying;
        return changed;
    }
}
