package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads every change of a router's kernel routes, so that even a turn away from a node and back shows. */
final class RouteWatch implements AutoCloseable {
    private static final Pattern GATEWAY = Pattern.compile("via (?:inet6 )?(\\S+)");

    private final Router router;
    private final Daemon monitor;
    private final Map<String, List<String>> gateways = new HashMap<>();
    private int readUntil;

    RouteWatch(Router router) {
        this.router = router;
        monitor = router.monitor();
    }

    /** From now on, the address's route must lead where it does. */
    void watch(Ip address) {
        readUntil = monitor.log().lastIndexOf('\n') + 1;
        String family = address.family() == Family.IPv6 ? "-6" : "-4";
        gateways.put(
                address.toString(), gatewaysIn(router.host.run("ip", family, "route", "show", address.toString())));
    }

    private static List<String> gatewaysIn(String route) {
        return GATEWAY.matcher(route).results().map(found -> found.group(1)).toList();
    }

    /** Those since the last call, in words. A route that is written again with the same gateways in the same order, which decides where each flow goes, has not changed. */
    List<String> changes() {
        String log = monitor.log();
        int end = log.lastIndexOf('\n') + 1;
        List<String> changes = new ArrayList<>();
        log.substring(readUntil, end)
                .lines()
                .forEach(line -> Stream.of(line.split(" ", 3))
                        .limit(2)
                        .filter(gateways::containsKey)
                        .forEach(address -> {
                            List<String> now = line.startsWith("Deleted") ? List.of() : gatewaysIn(line);
                            List<String> before = gateways.put(address, now);
                            if (!now.equals(before)) {
                                changes.add(
                                        "the router's route to %s went from %s to %s".formatted(address, before, now));
                            }
                        }));
        readUntil = end;
        return changes;
    }

    @Override
    public void close() {
        monitor.close();
    }
}
