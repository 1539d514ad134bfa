package io.fairlead.cli.init;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.List;
import java.util.regex.Pattern;

/** Writes one router's side for BIRD 2. */
record BirdConfig(ConfigText text) {
    private static final Pattern QUOTABLE = Pattern.compile("[^\"\\p{C}\\p{Zl}\\p{Zp}]+");

    void write(List<RouterSide> sides) {
        writeOtherProtocols(sides);
        for (RouterSide side : sides) {
            writeFilters(side);
            writeTemplate(side);
            for (Ip node : side.nodes()) {
                text.line(
                        "protocol bgp %1$s_%2$s from %1$s { neighbor %3$s as %4$d; }",
                        side.group(), symbol(node), node, side.peer().ownAs());
            }
            offerRanges(side);
        }
    }

    private static String symbol(Ip address) {
        return address.toString().replaceAll("\\W", "_");
    }

    private void writeOtherProtocols(List<RouterSide> sides) {
        boolean far = sides.stream().anyMatch(RouterSide::far);
        boolean graceful = sides.stream().anyMatch(side -> side.peer().gracefulRestart());
        if (graceful) {
            text.comment(
                    "To restart BIRD with no loss of traffic, run \"birdc graceful restart\", and then \"bird -R\".");
            text.line("graceful restart wait %d;", RouterConfig.RESTART_WAIT_SECONDS);
        }
        text.comment("If the router has these protocols already, give its own the same settings.");
        text.line("protocol device {}");
        if (far) {
            text.comment("BIRD can use the nodes' routes only if its own table has the way to the nodes.");
            text.line("protocol direct { ipv4; ipv6; }");
        }
        for (Family family : Family.values()) {
            if (sides.stream().anyMatch(side -> side.peer().families().contains(family))) {
                text.line(
                        "protocol kernel { %s { export %s; }; merge paths on;%s%s }",
                        RouterConfig.word(family),
                        far ? "where source = RTS_BGP" : "all",
                        far ? " learn;" : "",
                        graceful ? " graceful restart on;" : "");
            }
        }
        if (sides.stream().anyMatch(side -> side.peer().bfd() != null)) {
            text.line("protocol bfd {}");
        }
    }

    /** BIRD does not act on the graceful-shutdown community by itself. */
    private void writeFilters(RouterSide side) {
        for (Family family : Family.values()) {
            List<Subnet> prefixes = side.accepted(family);
            if (!prefixes.isEmpty()) {
                text.line("filter %s_%s {", side.group(), RouterConfig.word(family));
                text.line(
                        "  if net !~ [ %s ] then reject;",
                        prefixes.stream().map(prefix -> prefix + "+").collect(joining(", ")));
                text.line("  if (65535, 0) ~ bgp_community then bgp_local_pref = 0;\n  accept;\n}");
            }
        }
    }

    private void writeTemplate(RouterSide side) {
        NodePeer peer = side.peer();
        text.line("template bgp %s {", side.group());
        text.line(
                "  local %s%s as %d;", side.router(), side.hasOwnPort() ? " port " + peer.port() : "", side.routerAs());
        text.line("  %s;", side.far() ? "multihop" : "direct");
        text.line("  passive on;\n  error wait time 1, 10;");
        text.line("  graceful restart %s;", peer.gracefulRestart() ? "on" : "off");
        side.writePassword(
                text, "  password \"%s\";", QUOTABLE.asMatchPredicate(), "a quotation mark or a control character");
        if (side.hasOwnTimers()) {
            text.line("  hold time %d;", peer.holdSeconds());
            if (side.keepaliveSeconds() > 0) {
                text.line("  keepalive time %d;", side.keepaliveSeconds());
            }
        }
        BfdSpec bfd = peer.bfd();
        if (bfd != null) {
            text.line("  bfd on;");
            text.line(
                    "  bfd { min rx interval %d ms; min tx interval %d ms; multiplier %d; };",
                    bfd.transmitMs(), bfd.receiveMs(), bfd.multiplier());
        }
        for (Family family : peer.families()) {
            String word = RouterConfig.word(family);
            text.line(
                    "  %s { import %s; export none;%s };",
                    word,
                    side.accepted(family).isEmpty() ? "none" : "filter " + side.group() + "_" + word,
                    family == Family.IPv4 && side.router().family() == Family.IPv6 ? " extended next hop on;" : "");
        }
        text.line("}");
    }

    private void offerRanges(RouterSide side) {
        if (!side.subnets().isEmpty()) {
            text.comment(RouterConfig.OFFER_OF_A_RANGE);
        }
        for (int place = 0; place < side.subnets().size(); place++) {
            String name = side.group() + "_range" + (place + 1);
            Subnet range = side.subnets().get(place);
            text.comment("protocol bgp %1$s from %2$s { neighbor range %3$s as %4$s; dynamic name \"%1$s_\"; }"
                    .formatted(name, side.group(), range, side.peer().ownAs()));
        }
    }
}
