package io.fairlead.e2e.demo;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.RealNode;
import io.fairlead.model.addresses.Ip;

/** ./dev node --stay: Fairlead under a real kubelet, and a shell on its LAN. */
public final class NodeDemo {
    private NodeDemo() {}

    public static void main(String[] args) {
        Io.exitOnFailure();
        RealNode node = new RealNode(step -> System.out.println("==> " + step));
        System.out.println("==> Loading the image, and installing Fairlead with Helm");
        node.loadImage();
        node.install();
        Terminal terminal = new Terminal(node.lab);
        terminal.show("kubectl get pods --namespace fairlead-system --output wide");
        terminal.show("kubectl apply -f examples/quick-start");
        Cluster cluster = new Cluster(node.lab);
        Ip address = cluster.awaitAnnounced("web");
        cluster.awaitPage(address, 80);
        terminal.show("curl -sS http://" + address);
        Terminal.say("\"guest COMMAND\" runs a command on the node, as in: guest ip address");
        terminal.openShell();
        node.guest.saveLogs();
        System.exit(0);
    }
}
