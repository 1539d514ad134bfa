package io.fairlead.e2e;

import static java.util.stream.Collectors.joining;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives the router resilient hashing for one address, so that a path that comes or goes moves no other path's flows.
 * The lab's FRR and BIRD cannot ask Linux for that, so this copies their paths into a group of next hops that has it.
 */
final class ResilientRoute implements AutoCloseable {
    private final Lab lab;
    private final Router router;
    private final Ip address;
    private final Set<String> missing = ConcurrentHashMap.newKeySet();
    private final Repeater copier;
    private volatile List<Host> paths = List.of();

    ResilientRoute(Lab lab, Router router, Ip address) {
        this.lab = lab;
        this.router = router;
        this.address = address;
        lab.nodes.forEach(
                node -> router.host.sh("ip nexthop add id %d via %s dev eth0".formatted(idOf(node), node.ipv4())));
        copy();
        router.host.sh("ip route add %1$s nhid 100 table 7; ip rule add to %1$s lookup 7".formatted(address));
        copier = new Repeater(this::copy);
    }

    private int idOf(Host node) {
        return lab.nodes.indexOf(node) + 1;
    }

    private void copy() {
        Set<String> learned = router.paths(address).keySet();
        lab.nodes.stream()
                .map(Host::name)
                .filter(node -> !learned.contains(node))
                .forEach(missing::add);
        List<Host> now = learned.stream().map(lab::node).toList();
        if (!now.isEmpty() && !now.equals(paths)) {
            router.host.sh("ip nexthop replace id 100 group %s type resilient buckets 1024"
                    .formatted(now.stream().map(node -> "" + idOf(node)).collect(joining("/"))));
        }
        paths = now;
    }

    void awaitEveryNode() {
        Cluster.eventually().alias("a path through every node").until(() -> paths.size() == lab.nodes.size());
    }

    /** The nodes whose paths have been missing since the last call. */
    Set<String> takeMissing() {
        Set<String> taken = Set.copyOf(missing);
        missing.removeAll(taken);
        return taken;
    }

    @Override
    public void close() {
        copier.close();
    }
}
