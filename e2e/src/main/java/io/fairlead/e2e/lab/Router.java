package io.fairlead.e2e.lab;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A machine on the LAN that runs Debian's FRR or BIRD, and spreads a client's flows over the paths that it learns. */
public final class Router implements AutoCloseable {
    public static final Ip IPV4 = Ip.parse("198.18.0.50");
    public static final Ip IPV6 = Ip.parse("fd00:18::50");

    public enum Make {
        FRR,
        BIRD
    }

    public final Host host;

    /** The client behind it. */
    public final Host visitor = Host.create("behind", Ip.parse("198.19.50.100"), Ip.parse("fd00:19:50::100"));

    private final Lab lab;
    private final Make make;
    private final Path folder = Lab.WORK.resolve("router");
    private final List<Daemon> daemons = new ArrayList<>();

    /** It speaks no BGP until it is started. */
    public Router(Lab lab, Make make) {
        this.lab = lab;
        this.make = make;
        host = lab.lan.addHost("router", 50);
        // The nodes remember the MAC of the last test's router.
        host.sh("""
                ip link set eth0 address 02:00:00:00:00:50
                ip link add down0 up type veth peer name eth0 netns behind
                ip address add 198.19.50.1/24 dev down0
                ip address add fd00:19:50::1/64 dev down0 nodad
                cd /proc/sys/net
                for on in ipv4/ip_forward ipv6/conf/all/forwarding ipv4/fib_multipath_hash_policy ipv6/fib_multipath_hash_policy; do echo 1 > $on; done
                """);
        // A veth passes on the sender's own hash of a flow, which Linux changes at each retransmission. No wire does
        // that.
        visitor.sh("""
                ip link set eth0 up
                ip address add 198.19.50.100/24 dev eth0
                ip address add fd00:19:50::100/64 dev eth0 nodad
                ip route add default via 198.19.50.1
                ip route add default via fd00:19:50::1
                [ ! -e /proc/sys/net/core/txrehash ] || echo 0 > /proc/sys/net/core/txrehash
                """);
        lab.nodes.forEach(
                node -> node.sh("ip route replace 198.19.50.0/24 via %s; ip route replace fd00:19:50::/64 via %s"
                        .formatted(IPV4, IPV6)));
    }

    /** What {@code fairlead init --bgp} prints for this make, given these further arguments. */
    public String proposedConfiguration(String... arguments) {
        return init("--router-config=" + make, arguments);
    }

    /** Sets up both the cluster and the router as {@code fairlead init --bgp} says, and returns what it printed. */
    public String startAsProposed(String... arguments) {
        start(proposedConfiguration(arguments));
        return init("--apply", arguments);
    }

    private String init(String flag, String... arguments) {
        return lab.fairlead
                .init(Stream.concat(Stream.of(flag, "--bgp"), Stream.of(arguments))
                        .toArray(String[]::new))
                .orThrow("init");
    }

    /** Returns once it listens. The configuration is in the daemon's own language. */
    public void start(String configuration) {
        Io.run(() -> Files.writeString(Files.createDirectories(folder).resolve("router.conf"), configuration));
        if (daemons.isEmpty()) {
            launch("", lab.fairlead.hurries());
        }
    }

    /** With its last configuration, unless it runs. */
    public void start() {
        if (daemons.isEmpty()) {
            launch("", false);
        }
    }

    /** Its routes go, and come back one by one as the nodes connect again. */
    public void restart() {
        stop();
        start();
    }

    /** The kernel keeps its routes. Set up as init prints, the new daemons change none before every node has sent its own. Returns once it listens. */
    public void restartGracefully() {
        // zebra goes first, or it would remove the routes of the bgpd that it loses.
        daemons.forEach(Daemon::kill);
        daemons.clear();
        launch(make == Make.BIRD ? "-R" : "--graceful_restart 60 --v6-rr-semantics", false);
    }

    /**
     * Starts the daemons with the last configuration.
     *
     * @param flags for the daemon that writes the kernel's routes
     * @param hurried whether FRR takes its neighbours at once, and not only after four seconds as it does in a restart
     */
    private void launch(String flags, boolean hurried) {
        Path configuration = folder.resolve("router.conf");
        if (make == Make.BIRD) {
            daemons.add(host.start(
                    "bird",
                    Map.of(),
                    List.of(
                            "sh",
                            "-c",
                            "exec bird -d -c %s -s %s/bird.ctl %s".formatted(configuration, folder, flags))));
        } else {
            Io.run(() -> Files.writeString(folder.resolve("vtysh.conf"), ""));
            startFrr("zebra", flags);
            startFrr("bfdd", "");
            startFrr("bgpd", "");
            if (hurried) {
                ask("configure", "bgp route-map delay-timer 1");
            }
            host.run("vtysh", "--vty_socket", folder.toString(), "--inputfile", configuration.toString());
        }
        Cluster.eventually()
                .alias(make + " to listen")
                .until(() -> host.run("ss", "-ltn").contains(":179 "));
    }

    /** The lab has one user, whom FRR accepts only as a member of its group. */
    private void startFrr(String daemon, String flags) {
        Io.run(() -> Files.deleteIfExists(folder.resolve(daemon + ".vty")));
        daemons.add(host.start("frr-" + daemon, Map.of(), List.of("sh", "-ec", """
                cd %1$s
                printf 'root:x:0:\\nfrrvty:x:0:root\\n' > %2$s.group
                mount --bind %2$s.group /etc/group
                mount -t tmpfs frr /var/tmp
                mkdir -p /run/frr
                exec /usr/lib/frr/%2$s -u root -g root -f /dev/null -P 0 -i %1$s/%2$s.pid -z %1$s/zebra.api --vty_socket %1$s --log stdout %3$s
                """.formatted(folder, daemon, flags))));
        Cluster.eventually().alias(daemon + " to start").until(() -> Files.exists(folder.resolve(daemon + ".vty")));
    }

    /** Ends its daemons, which take their routes with them. */
    public void stop() {
        daemons.reversed().forEach(Daemon::stop);
        daemons.clear();
    }

    /** Runs a command of the daemon's own, or with FRR several in a row. */
    public String ask(String... commands) {
        Stream<String> command = make == Make.BIRD
                ? Stream.of("birdc", "-s", folder + "/bird.ctl", commands[0])
                : Stream.concat(
                        Stream.of("vtysh", "--vty_socket", folder.toString(), "--config_dir", folder.toString()),
                        Stream.of(commands).flatMap(each -> Stream.of("-c", each)));
        return host.attempt(command.toArray(String[]::new)).output();
    }

    /** All that the daemon knows of a prefix, in its own words. */
    public String describe(String prefix) {
        return ask(
                make == Make.BIRD
                        ? "show route all " + prefix
                        : "show bgp %s unicast %s".formatted(prefix.contains(":") ? "ipv6" : "ipv4", prefix));
    }

    /** The nodes that the kernel sends an address's traffic to, each with its weight. */
    public Map<String, Integer> paths(Ip address) {
        Map<String, Integer> weights = new TreeMap<>();
        JsonNode route = Io.get(() -> Json.MAPPER.readTree(host.run(
                        "ip",
                        "-json",
                        address.family() == Family.IPv4 ? "-4" : "-6",
                        "route",
                        "show",
                        address.toString())))
                .path(0);
        for (JsonNode hop : route.has("nexthops") ? route.get("nexthops") : List.of(route)) {
            Ip.tryParse(hop.path("gateway").asText(hop.at("/via/host").asText()))
                    .ifPresent(gateway ->
                            weights.put(nodeWith(gateway), hop.path("weight").asInt(1)));
        }
        return weights;
    }

    private String nodeWith(Ip gateway) {
        return lab.nodes.stream()
                .filter(node -> gateway.equals(node.address(gateway.family()))
                        || node.run("ip", "-6", "address").contains(" " + gateway + "/"))
                .map(Host::name)
                .findFirst()
                .orElse(gateway.toString());
    }

    /** Waits until traffic for the address goes to exactly these nodes. */
    public void awaitPaths(Ip address, String... nodes) {
        Cluster.eventually()
                .alias("the paths to " + address)
                .until(() -> paths(address).keySet(), Set.of(nodes)::equals);
    }

    /** Waits until this many sessions have BFD up. */
    public void awaitBfd(int sessions) {
        Cluster.eventually()
                .alias("BFD")
                .until(
                        () -> ask(make == Make.FRR ? "show bfd peers brief" : "show bfd sessions"),
                        table -> table.lines()
                                        .filter(line -> line.matches("(?i).* up\\b.*"))
                                        .count()
                                == sessions);
    }

    /** Starts BIRD on a node, which advertises these addresses to this router. Like Calico's it offers graceful restart. With an interval of 0 it has no BFD. */
    public Daemon peerWithBirdOn(Host node, Stream<Ip> addresses, int bfdMs) {
        Path file = folder.resolve("bird-" + node.name());
        Io.run(() -> Files.writeString(file, """
            protocol device {}
            protocol bfd { interface "*" { interval %d ms; multiplier 3; }; }
            protocol static { ipv4; %s }
            protocol bgp {
              local as 64513; neighbor %s as 64512; bfd %s;
              graceful restart on;
              connect delay time 1; connect retry time 1; error wait time 1, 1;
              ipv4 { import none; export all; };
            }
            """.formatted(
                        Math.max(bfdMs, 10),
                        addresses.map("route %s/32 blackhole;\n"::formatted).collect(joining()),
                        IPV4,
                        bfdMs > 0 ? "on" : "off")));
        return node.start(
                "bird-" + node.name(), Map.of(), List.of("bird", "-d", "-c", file.toString(), "-s", file + ".ctl"));
    }

    /** Logs each change of the kernel's routes. */
    public Daemon monitor() {
        return host.start("route-monitor", Map.of(), List.of("ip", "-oneline", "monitor", "route"));
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::kill);
        lab.nodes.forEach(node -> node.sh("ip route flush 198.19.50.0/24; ip -6 route flush fd00:19:50::/64"));
        lab.lan.remove(host);
        Host.CONTROL.sh("ip netns delete behind; rm -rf " + folder);
    }
}
