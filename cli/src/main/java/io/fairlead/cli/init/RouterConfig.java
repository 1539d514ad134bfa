package io.fairlead.cli.init;

import static java.util.stream.Collectors.joining;

import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.stream.Stream;

/**
 * A router's side of its sessions with the nodes. It sends them no route, and takes only those of the pools.
 *
 * @param bfdMs 0 for no BFD
 * @param far whether other routers lie between
 */
record RouterConfig(
        Ip router,
        long routerAs,
        long nodesAs,
        List<Ip> nodes,
        List<AddressRange> pools,
        int bfdMs,
        int bfdMisses,
        boolean far) {
    /** Spelled as it is typed. */
    enum Make {
        frr,
        bird
    }

    /** The usual limit of FRR's builds. */
    private static final int MOST_PATHS = 64;

    String in(Make make) {
        return make == Make.frr ? frr() : bird();
    }

    private List<Family> families() {
        return pools.stream().map(AddressRange::family).distinct().sorted().toList();
    }

    private Stream<Subnet> prefixes(Family family) {
        return pools.stream().filter(range -> range.family() == family).flatMap(range -> range.asPrefixes().stream());
    }

    private boolean viaIpv6() {
        return router.family() == Family.IPv6;
    }

    private static String word(Family family) {
        return Text.name(family.name());
    }

    private static String when(boolean holds, String lines) {
        return holds ? lines : "";
    }

    private String frr() {
        StringBuilder text = new StringBuilder();
        for (Family family : families()) {
            String kind = family == Family.IPv4 ? "ip" : "ipv6";
            prefixes(family)
                    .forEach(prefix -> text.append("%s prefix-list fairlead permit %s%s\n"
                            .formatted(kind, prefix, when(prefix.hostBits() > 0, " le " + family.bits()))));
            text.append("""
                    route-map fairlead-%s permit 10
                     match %s address prefix-list fairlead
                    exit
                    """.formatted(word(family), kind));
        }
        text.append("route-map fairlead-nothing deny 10\nexit\n");
        text.append(when(bfdMs > 0, """
                bfd
                 profile fairlead
                  receive-interval %1$d
                  transmit-interval %1$d
                  detect-multiplier %2$d
                 exit
                exit
                """.formatted(bfdMs, bfdMisses)));
        text.append("""
                router bgp %d
                 neighbor fairlead peer-group
                 neighbor fairlead remote-as %d
                 neighbor fairlead passive
                """.formatted(routerAs, nodesAs));
        text.append(when(far && routerAs != nodesAs, " neighbor fairlead ebgp-multihop\n"));
        text.append(when(viaIpv6(), " neighbor fairlead capability extended-nexthop\n"));
        text.append(when(bfdMs > 0, " neighbor fairlead bfd\n neighbor fairlead bfd profile fairlead\n"));
        nodes.forEach(node -> text.append(" neighbor %s peer-group fairlead\n".formatted(node)));
        for (Family family : families()) {
            text.append("""
                     address-family %1$s unicast
                      neighbor fairlead activate
                      neighbor fairlead route-map fairlead-%1$s in
                      neighbor fairlead route-map fairlead-nothing out
                      maximum-paths %2$s%3$d
                     exit-address-family
                    """.formatted(word(family), when(routerAs == nodesAs, "ibgp "), MOST_PATHS));
        }
        return text.append("exit\n").toString();
    }

    private String bird() {
        StringBuilder text = new StringBuilder(
                "# If the router has these protocols already, give its own the same settings.\nprotocol device {}\n");
        families()
                .forEach(family -> text.append(
                        "protocol kernel { %s { export all; }; merge paths on; }\n".formatted(word(family))));
        text.append(when(far, "# BIRD's own table must have routes to the nodes, or it cannot use theirs.\n"));
        text.append(when(
                bfdMs > 0,
                "protocol bfd { %s { interval %d ms; multiplier %d; }; }\n"
                        .formatted(far ? "multihop" : "interface \"*\"", bfdMs, bfdMisses)));
        for (Family family : families()) {
            text.append("""
                    filter fairlead_%s {
                      if net !~ [ %s ] then reject;
                      if (65535, 0) ~ bgp_community then bgp_local_pref = 0;
                      accept;
                    }
                    """.formatted(
                    word(family), prefixes(family).map(prefix -> prefix + "+").collect(joining(", "))));
        }
        text.append("""
                template bgp fairlead {
                  local %s as %d;
                  %s;
                  passive on;
                  error wait time 1, 10;
                """.formatted(router, routerAs, far ? "multihop" : "direct"));
        text.append(when(bfdMs > 0, "  bfd on;\n"));
        families()
                .forEach(family -> text.append("  %1$s { import filter fairlead_%1$s; export none;%2$s };\n"
                        .formatted(word(family), when(viaIpv6() && family == Family.IPv4, " extended next hop on;"))));
        text.append("}\n");
        nodes.forEach(node -> text.append("protocol bgp fairlead_%s from fairlead { neighbor %s as %d; }\n"
                .formatted(node.toString().replaceAll("\\W+", "_"), node, nodesAs)));
        return text.toString();
    }
}
