package io.fairlead.e2e.lab;

import static java.util.stream.Collectors.joining;

import io.fairlead.model.addresses.Ip;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The bridge that every machine is plugged into, and the faults that it can have. */
public final class Lan {
    private static final Pattern LONG_BACKOFF = Pattern.compile("backoff:([3-9]|\\d\\d)");

    private final Set<Host> machines = new HashSet<>();

    Lan() {
        Host.CONTROL.sh("""
                for filter in /proc/sys/net/bridge/bridge-nf-call-*; do [ ! -e "$filter" ] || echo 0 > "$filter"; done
                echo 0 > /proc/sys/net/ipv4/ip_forward
                ip link add lan address 02:00:00:00:00:01 type bridge mcast_snooping 0
                echo 0 > /proc/sys/net/ipv6/conf/lan/accept_ra
                ip address add 198.18.0.1/16 dev lan
                ip address add fd00:18::1/64 dev lan nodad
                ip link set lan up
                """);
    }

    /** The number is the last part of the machine's addresses. */
    public Host addHost(String name, int number) {
        Host host = Host.create(name, Ip.parse("198.18.0." + number), Ip.parse("fd00:18::" + number));
        plugIn(host);
        machines.add(host);
        return host;
    }

    /** Gives the machine its eth0. */
    public void plugIn(Host host) {
        Host.CONTROL.sh("ip link add %1$s type veth peer name eth0 netns %1$s; ip link set %1$s master lan up"
                .formatted(host.name()));
        // FRR advertises the LAN's prefix, and an address made from that would outlive the router's test.
        host.sh("echo 0 > /proc/sys/net/ipv6/conf/eth0/accept_ra");
        configure(host);
    }

    /** Brings eth0 up, with the addresses and routes that the kernel drops when it goes down. */
    public void configure(Host host) {
        host.sh("""
                ip link set eth0 up
                ip address replace %s/16 dev eth0
                ip address replace %s/64 dev eth0 nodad
                ip route replace default via 198.18.0.1
                ip -6 route replace default via fd00:18::1
                """.formatted(host.ipv4(), host.ipv6()));
    }

    public void remove(Host host) {
        machines.remove(host);
        Host.CONTROL.sh("ip link delete %1$s; ip netns delete %1$s".formatted(host.name()));
    }

    /** As if its switch had died: the machine keeps its carrier, and hears nothing. */
    public void cut(Host... hosts) {
        Host.CONTROL.sh(forEach(hosts, "ip link set %s nomaster"));
    }

    public void reconnect(Host... hosts) {
        Host.CONTROL.sh(forEach(hosts, "ip link set %s master lan"));
    }

    /** Moves machines to a switch of their own, where they hear only each other. */
    public void split(Host... hosts) {
        Host.CONTROL.sh("ip link show island || ip link add island up type bridge mcast_snooping 0\n"
                + forEach(hosts, "ip link set %s master island"));
    }

    private static String forEach(Host[] hosts, String command) {
        return Stream.of(hosts).map(host -> command.replace("%s", host.name())).collect(joining("\n"));
    }

    /** Drops the API server's traffic with every other machine. */
    public void hideApiServer() {
        fault("input", "iifname lan tcp dport 6443 drop");
        fault("output", "oifname lan tcp sport 6443 drop");
    }

    /** The same for one machine. */
    public void hideApiServerFrom(Host host) {
        fault("input", "ip saddr " + host.ipv4() + " tcp dport 6443 drop");
        fault("output", "ip daddr " + host.ipv4() + " tcp sport 6443 drop");
    }

    /** Resets a machine's connections to the API server, so that it need not wait for them to time out. */
    public void refuseApiServerTo(Host host) {
        fault("input", "ip saddr " + host.ipv4() + " tcp dport 6443 reject with tcp reset");
    }

    /** A firewall on the machine drops what it should forward from the LAN, or stops doing so. */
    public void blockForwarding(Host host, boolean blocked) {
        host.run(
                "nft",
                "add table inet wall; delete table inet wall"
                        + (blocked
                                ? "; add table inet wall; add chain inet wall pass { type filter hook forward priority -10; }; add rule inet wall pass iifname eth0 ct status dnat drop"
                                : ""));
    }

    /** Loses enough of the API server's traffic to make every client's requests and watches lag. */
    public void slowApiServer() {
        fault("input", "tcp sport 6443 numgen random mod 100 < 10 drop");
    }

    public void losePackets(int percent) {
        drop("numgen random mod 100 < " + percent);
    }

    /** Drops, at each port of the bridge, the incoming frames that match an nftables expression. */
    public void drop(String match) {
        String ports = Host.CONTROL
                .sh("ip -brief link show master lan | cut -d@ -f1")
                .lines()
                .collect(joining(", "));
        Host.CONTROL.run(
                "nft",
                "add table netdev faults; add chain netdev faults ports { type filter hook ingress devices = { %s } priority 0; }; add rule netdev faults ports %s drop"
                        .formatted(ports, match));
    }

    /** In one stroke. The gateway is the bridge itself, so its own ARP and NDP pass no port and need rules of their own. */
    public void dropEverything() {
        Host.CONTROL.run(
                "nft",
                "add table arp faults; add chain arp faults output { type filter hook output priority 0; policy drop; }");
        fault("output", "oifname lan drop");
        drop("meta length > 0");
    }

    private static void fault(String hook, String rule) {
        Host.CONTROL.run(
                "nft",
                "add table inet faults; add chain inet faults %1$s { type filter hook %1$s priority 0; }; add rule inet faults %1$s %2$s"
                        .formatted(hook, rule));
    }

    /** Ends every fault but cuts and splits. */
    public void heal() {
        Host.CONTROL.run("nft", "flush ruleset");
    }

    /** Ends every fault, cuts and splits included. */
    void restore() {
        heal();
        reconnect(machines.toArray(Host[]::new));
    }

    /** Whether a connection between the machine and the API server has lost so much that TCP waits long before its next try. */
    static boolean lagsBehindApiServer(Host host) {
        return LONG_BACKOFF
                .matcher(Host.CONTROL.run(
                                "ss", "-ti", "sport", "6443", "dst", host.ipv4().toString())
                        + host.run("ss", "-ti", "dport", "6443"))
                .find();
    }
}
