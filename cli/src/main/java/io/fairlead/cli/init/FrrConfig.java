package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.List;
import java.util.regex.Pattern;

/** Writes one router's side for FRR. It sets no maximum-paths, since each build's default is also its limit. */
record FrrConfig(ConfigText text) {
    /** FRR's shell takes a question mark for a call for help, and a bar for a pipe. */
    private static final Pattern WORD = Pattern.compile("[!-~&&[^?|]]+");

    /** A little more than the time that a node waits between two attempts to connect. */
    private static final int SPARE_SECONDS = 2;

    void write(List<RouterSide> sides) {
        boolean bfd = sides.stream().anyMatch(side -> side.peer().bfd() != null);
        text.comment("A fresh /etc/frr/daemons has BGP and BFD off. Set %s there, and restart FRR."
                .formatted(bfd ? "bgpd=yes and bfdd=yes" : "bgpd=yes"));
        text.line("route-map fairlead-nothing deny 10\nexit");
        for (RouterSide side : sides) {
            writeFilters(side);
            writeBfdProfile(side);
        }
        if (sides.stream().anyMatch(side -> side.peer().gracefulRestart())) {
            text.comment(
                    "A restart of zebra can reorder the paths, which moves flows. The next line prevents that, but it");
            text.comment(
                    "changes how all routes are installed. Uncomment it unless IPv4 routes here have IPv6 next hops.");
            text.comment("no zebra nexthop kernel enable");
        }
        text.line("router bgp %d", sides.getFirst().routerAs());
        if (sides.stream().map(side -> side.peer().ownAs()).distinct().count() > 1) {
            text.line(" bgp bestpath as-path multipath-relax");
        }
        sides.stream()
                .map(RouterSide::peer)
                .filter(NodePeer::gracefulRestart)
                .mapToInt(peer -> Math.min(peer.redialSeconds() + SPARE_SECONDS, RouterConfig.RESTART_WAIT_SECONDS))
                .max()
                .ifPresent(this::writeRestart);
        sides.forEach(this::writeNeighbours);
        sides.forEach(this::writeFamilies);
        text.line("exit");
    }

    private void writeFilters(RouterSide side) {
        for (Family family : Family.values()) {
            String kind = family == Family.IPv4 ? "ip" : "ipv6";
            for (Subnet prefix : side.accepted(family)) {
                text.line(
                        "%s prefix-list %s permit %s%s",
                        kind, side.group(), prefix, prefix.hostBits() > 0 ? " le " + family.bits() : "");
            }
            if (!side.accepted(family).isEmpty()) {
                text.line("route-map %s permit 10", filter(side, family));
                text.line(" match %s address prefix-list %s\nexit", kind, side.group());
            }
        }
    }

    private static String filter(RouterSide side, Family family) {
        return side.accepted(family).isEmpty() ? "fairlead-nothing" : side.group() + "-" + RouterConfig.word(family);
    }

    private void writeBfdProfile(RouterSide side) {
        BfdSpec bfd = side.peer().bfd();
        if (bfd == null) {
            return;
        }
        text.line("bfd\n profile %s", side.group());
        text.line("  receive-interval %d", bfd.transmitMs());
        text.line("  transmit-interval %d", bfd.receiveMs());
        text.line("  detect-multiplier %d", bfd.multiplier());
        if (side.far()) {
            text.line("  minimum-ttl %d", bfd.leastTtl());
        }
        text.line(" exit\nexit");
    }

    /** Without the delay, the first node to return would get every flow until the others had. */
    private void writeRestart(int connectSeconds) {
        text.comment(
                "If bgpd is killed or crashes, its routes stay until every node is back. For zebra, add --graceful_restart 60");
        text.comment("to zebra_options in /etc/frr/daemons. The delay applies to all of this router's neighbours.");
        text.line(" update-delay %d %d", RouterConfig.RESTART_WAIT_SECONDS, connectSeconds);
    }

    private void writeNeighbours(RouterSide side) {
        NodePeer peer = side.peer();
        String group = " neighbor " + side.group();
        text.line("%s peer-group", group);
        text.line("%s remote-as %d", group, peer.ownAs());
        text.line("%s passive", group);
        if (side.hasOwnPort()) {
            text.comment("The nodes connect to port %1$s. Add --bgp_port %1$s to bgpd_options in /etc/frr/daemons."
                    .formatted(peer.port()));
        }
        side.writePassword(
                text,
                group + " password %s",
                WORD.asMatchPredicate(),
                "a space, a question mark, a bar or a character outside ASCII");
        if (side.hasOwnTimers()) {
            text.line("%s timers %d %d", group, side.keepaliveSeconds(), peer.holdSeconds());
        }
        if (side.far()) {
            text.comment(
                    "FRR needs a route to the nodes. A default route counts only with: ip nht resolve-via-default");
            if (side.routerAs() != peer.ownAs()) {
                text.line("%s ebgp-multihop", group);
            }
        }
        if (side.router().family() == Family.IPv6 && peer.families().contains(Family.IPv4)) {
            text.line("%s capability extended-nexthop", group);
        }
        if (peer.bfd() != null) {
            text.line("%1$s bfd\n%1$s bfd profile %2$s", group, side.group());
        }
        for (Ip node : side.nodes()) {
            text.line(" neighbor %s peer-group %s", node, side.group());
            // FRR 8.4 does not pass this on from a group, and set for the whole router it would concern other sessions.
            if (peer.gracefulRestart()) {
                text.line(" neighbor %s graceful-restart", node);
            }
        }
        if (!side.subnets().isEmpty()) {
            text.comment(RouterConfig.OFFER_OF_A_RANGE);
            side.subnets().forEach(range -> text.comment("bgp listen range " + range + " peer-group " + side.group()));
        }
    }

    private void writeFamilies(RouterSide side) {
        for (Family family : Family.values()) {
            // FRR turns IPv4 on for every neighbour, so that needs its filters in any case.
            if (family == Family.IPv4 || side.peer().families().contains(family)) {
                text.line(" address-family %s unicast", RouterConfig.word(family));
                text.line("  neighbor %s activate", side.group());
                text.line("  neighbor %s route-map %s in", side.group(), filter(side, family));
                text.line("  neighbor %s route-map fairlead-nothing out", side.group());
                text.line(" exit-address-family");
            }
        }
    }
}
