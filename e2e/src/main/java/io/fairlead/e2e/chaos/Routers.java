package io.fairlead.e2e.chaos;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The BGP side of the harmless run: the router that clients come through, and a second that comes and goes. */
final class Routers implements AutoCloseable {
    static final String ECMP = "ecmp";
    static final String SINGLE_NODE = "single-node";

    final Router first;
    private final Host second;
    private final Lab lab;
    private final Router.Make make;

    Routers(Lab lab, Router.Make make) {
        this.lab = lab;
        this.make = make;
        first = new Router(lab, make);
        second = lab.lan.addHost("router2", 51);
    }

    /** The router, its BGPPeer and BFD are as {@code init} proposes for the pools that exist. Each mode has a pool of its name. */
    void start() {
        lab.api
                .resource(Manifests.pool(ECMP, "203.0.113.1-203.0.113.9", "2001:db8::1-2001:db8::9"))
                .create();
        lab.api
                .resource(Manifests.pool(SINGLE_NODE, "203.0.113.11-203.0.113.19", "2001:db8::11-2001:db8::19"))
                .create();
        // FRR orders a kernel group of next hops by their arrival, so it would deal the flows anew after its restart.
        first.start((make == Router.Make.FRR ? "no zebra nexthop kernel enable\n" : "")
                + first.proposedConfiguration(Router.IPV4.toString()));
        lab.fairlead.init("--apply", "--bgp", Router.IPV4.toString()).orThrow("init");
        lab.api.resources(BGPAdvertisement.class).delete();
    }

    void advertise(String pool, List<Host> nodes) {
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: BGPAdvertisement
                metadata: {name: %1$s}
                spec:
                  ipAddressPools: [%1$s]
                  mode: %2$s
                  nodeSelectors: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: %3$s}]}]
                """.formatted(
                        pool,
                        pool.equals(ECMP) ? "ECMP" : "SingleNode",
                        nodes.stream().map(Host::name).toList()));
    }

    /** Until every node has BGP and BFD up with the first router, by the word of both sides. */
    void awaitSessions() {
        awaitConnections(first.host, lab.nodes.size());
        first.awaitBfd(lab.nodes.size());
        awaitEstablished("router");
    }

    private static void awaitConnections(Host router, int count) {
        Cluster.eventually()
                .alias(count + " BGP connections to " + router.name())
                .until(() -> connections(router).size() == count);
    }

    /** The nodes' ends, each as an address and a port. */
    private static List<String> connections(Host router) {
        return router.run("ss", "-Htn", "state", "established", "sport", ":179")
                .lines()
                .map(line -> line.strip().replaceFirst(".*\\s", ""))
                .toList();
    }

    /** For an edit that the nodes take up in turns. Returns once the last has. */
    void reconnectAfter(Runnable edit) {
        List<String> before = connections(first.host);
        edit.run();
        Cluster.eventually()
                .alias("every node to have reconnected")
                .until(() -> connections(first.host), now -> Collections.disjoint(now, before));
        awaitSessions();
    }

    private void awaitEstablished(String peer) {
        Cluster.eventually()
                .alias("the sessions of BGPPeer " + peer)
                .until(
                        () -> lab.api.resources(BGPPeer.class).withName(peer).require(),
                        found -> found.getStatus() != null
                                && found.getStatus().conditions().stream()
                                        .anyMatch(ready -> ready.reason().equals(Reason.Established.name())));
    }

    /** It is over once the router has heard the standbys too, which let the holder speak first. */
    void restartGracefully() {
        first.restartGracefully();
        awaitSessions();
        String prefix = new Cluster(lab).addresses(SINGLE_NODE).getFirst() + "/32";
        Cluster.eventually()
                .alias("every node's route to " + prefix)
                .until(
                        () -> first.describe(prefix),
                        routes -> lab.nodes.stream()
                                .allMatch(node -> routes.contains(node.ipv4().toString())));
    }

    /** Every node peers with the second router, and then that BGPPeer is deleted. */
    void addAndRemoveAPeer() {
        try (Daemon _ = startSecond()) {
            lab.apply("""
                    apiVersion: fairlead.io/v1beta1
                    kind: BGPPeer
                    metadata: {name: second}
                    spec: {myASN: 64513, peerASN: 64512, peerAddress: %s, bfdProfile: router, dualStackAddressFamily: true}
                    """.formatted(second.ipv4()));
            awaitEstablished("second");
            lab.kubectlHere("delete", "flpeer", "second");
            awaitConnections(second, 0);
        }
    }

    private Daemon startSecond() {
        Path file = Lab.WORK.resolve("router2.conf");
        Io.run(() -> Files.writeString(
                file,
                """
                log stderr all;
                protocol device {}
                protocol bfd {}
                template bgp nodes {
                  local as 64512; passive on; bfd on;
                  ipv4 { import all; export none; };
                  ipv6 { import all; export none; };
                }
                """
                        + lab.nodes.stream()
                                .map(node -> "protocol bgp %s from nodes { neighbor %s as 64513; }\n"
                                        .formatted(node.name(), node.ipv4()))
                                .collect(joining())));
        return second.start("bird-router2", Map.of(), List.of("bird", "-d", "-c", file.toString(), "-s", file + ".ctl"))
                .awaitLog("Started");
    }

    @Override
    public void close() {
        first.close();
        lab.lan.remove(second);
    }
}
