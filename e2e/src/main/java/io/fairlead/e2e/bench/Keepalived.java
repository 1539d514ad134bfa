package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** VRRPv3 without preemption, in front of the same kube-proxy and pod as Fairlead. */
final class Keepalived implements AutoCloseable {
    static final Ip ADDRESS = Ip.parse("198.18.2.1");

    private final List<Host> nodes;
    private final List<Daemon> daemons;

    /** @param settings lines for its VRRP instance */
    Keepalived(Lab lab, List<Host> nodes, String settings) {
        this.nodes = nodes;
        Baselines.serveByHand(lab, "vrrp", ADDRESS);
        daemons = nodes.stream().map(node -> start(node, settings)).toList();
    }

    private static Daemon start(Host node, String settings) {
        Path base = Lab.WORK.resolve("keepalived-" + node.name());
        Io.run(() -> Files.writeString(base, """
                vrrp_instance bench {
                  version 3
                  state BACKUP
                  nopreempt
                  interface eth0
                  virtual_router_id 1
                  %s
                  virtual_ipaddress {
                    %s/32
                  }
                }
                """.formatted(settings, ADDRESS)));
        return node.start(
                "keepalived-" + node.name(),
                Map.of(),
                List.of(
                        "keepalived",
                        "--dont-fork",
                        "--log-console",
                        "--no-syslog",
                        "--vrrp",
                        "--use-file=" + base,
                        "--pid=" + base + ".pid",
                        "--vrrp_pid=" + base + ".vrrp.pid"));
    }

    Host awaitMaster() {
        return Cluster.eventually()
                .until(
                        () -> nodes.stream()
                                .filter(node -> node.run("ip", "address").contains(" " + ADDRESS + "/"))
                                .toList(),
                        masters -> masters.size() == 1)
                .getFirst();
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::stop);
    }
}
