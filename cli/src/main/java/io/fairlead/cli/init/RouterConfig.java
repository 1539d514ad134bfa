package io.fairlead.cli.init;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The routers' side of their sessions with the nodes. They send them no route, and take only those of the pools. */
record RouterConfig(List<RouterSide> sides) {
    /** Spelled as it is typed. */
    enum Make {
        frr,
        bird
    }

    /** How long a router that has restarted waits for a node's routes, while it forwards by its old ones. */
    static final int RESTART_WAIT_SECONDS = 30;

    static final String OFFER_OF_A_RANGE =
            "So that a new node needs no change here, uncomment what follows. Any machine in that range can then advertise the pools.";

    static String word(Family family) {
        return Text.name(family.name());
    }

    /** The remarks come first, as comments. */
    String in(Make make, List<String> remarks) {
        ConfigText text = new ConfigText(make == Make.frr ? "!" : "#");
        remarks.forEach(text::comment);
        List<List<RouterSide>> routers = routers();
        for (List<RouterSide> router : routers) {
            if (routers.size() > 1) {
                text.comment(router.stream()
                        .map(side -> side.router().toString())
                        .distinct()
                        .collect(joining(" and ", "===== Only for the router at ", " =====")));
            }
            switch (make) {
                case frr -> new FrrConfig(text).write(router);
                case bird -> new BirdConfig(text).write(router);
            }
        }
        return text.toString();
    }

    /**
     * As many IPv6 addresses as IPv4 ones are taken to be those of the same routers, in the same order. If they are not, a
     * router only has some neighbours that never connect.
     */
    private List<List<RouterSide>> routers() {
        Map<Ip, List<RouterSide>> byAddress =
                sides.stream().collect(groupingBy(RouterSide::router, LinkedHashMap::new, toList()));
        List<List<RouterSide>> ipv4 = ofFamily(byAddress, Family.IPv4);
        List<List<RouterSide>> ipv6 = ofFamily(byAddress, Family.IPv6);
        boolean paired = ipv4.size() == ipv6.size()
                && IntStream.range(0, ipv4.size())
                        .allMatch(place -> ipv4.get(place).getFirst().routerAs()
                                == ipv6.get(place).getFirst().routerAs());
        return paired
                ? IntStream.range(0, ipv4.size())
                        .mapToObj(place -> Stream.concat(ipv4.get(place).stream(), ipv6.get(place).stream())
                                .toList())
                        .toList()
                : List.copyOf(byAddress.values());
    }

    private static List<List<RouterSide>> ofFamily(Map<Ip, List<RouterSide>> byAddress, Family family) {
        return byAddress.values().stream()
                .filter(router -> router.getFirst().router().family() == family)
                .toList();
    }
}
