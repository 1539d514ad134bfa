package io.fairlead.e2e.demo;

import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.SlowCalls;
import io.fairlead.model.addresses.Ip;

/** The balancer beside kube-proxy, on the same pods: the Service's NodePort still goes by kube-proxy alone. */
public final class BalancingDemo {
    private static final int ROUNDS = 100;

    private BalancingDemo() {}

    /** Needs a pool. Returns the address, with the example still running. */
    public static Ip run(Lab lab, Balancers balancers, SlowCalls calls) {
        Terminal terminal = new Terminal(lab);
        Terminal.heading("Five pods that do one task at a time. Two annotations put the balancer in front of them.");
        terminal.show("kubectl apply -f examples/one-at-a-time/app.yaml");
        lab.pods.runPending(calls::handlerOf);
        balancers.startOn(lab.nodes);
        Ip address = balancers.awaitRoute("worker");
        terminal.show("kubectl describe service worker | grep -E 'fairlead.io/|Ingress|Balanced'");

        Ip node = lab.nodes.getFirst().ipv4();
        int nodePort = new Cluster(lab)
                .service("worker")
                .getSpec()
                .getPorts()
                .getFirst()
                .getNodePort();
        Terminal.heading("Five slow requests at once, " + ROUNDS + " times. How often does each pod get exactly one?");
        Terminal.say("kube-proxy: " + calls.perfectRounds(lab.client, node, nodePort, 5, ROUNDS) + " of " + ROUNDS);
        int perfect = calls.perfectRounds(lab.client, address, 80, 5, ROUNDS);
        Terminal.say("Fairlead:   " + perfect + " of " + ROUNDS);

        Terminal.heading("50 requests on one connection: by kube-proxy, then by the balancer.");
        terminal.show(fiftyRequests(node, nodePort));
        long pods = terminal.show(fiftyRequests(address, 80)).lines().count();
        if (perfect != ROUNDS || pods != 5) {
            throw new IllegalStateException(
                    "%d rounds were even, and one connection reached %d pods.".formatted(perfect, pods));
        }
        return address;
    }

    private static String fiftyRequests(Ip address, int port) {
        return "curl -sS --fail --max-time 20 'http://" + address.withPort(port) + "/[1-50]' | sort | uniq -c";
    }
}
