package io.fairlead.provider.nodeports;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;

/** Words the NodePortsReady condition: where each port's traffic goes, and what each NodePort is for. */
public final class Hops {
    private static final int MAX_PORTS_TOLD = 16;

    private Hops() {}

    /** One sentence for each port, from the load balancer's addresses or host names to the pod. */
    public static Finding describe(List<String> hosts, PortFacts facts, boolean needed, NodePortPlan.Settled settled) {
        List<String> sentences = new ArrayList<>();
        for (PortFacts.Port port : facts.ports().stream().limit(MAX_PORTS_TOLD).toList()) {
            String fronts = hosts.stream()
                    .map(host -> Ip.tryParse(host)
                            .map(address -> address.withPort(port.port()))
                            .orElse(host + ":" + port.port()))
                    .collect(joining(" and "));
            sentences.add("%s (%s) -> pod port %s; %s."
                    .formatted(fronts, port.protocol(), port.targetPort(), nodePort(port, needed)));
        }
        if (facts.ports().size() > MAX_PORTS_TOLD) {
            sentences.add("There are %d more ports.".formatted(facts.ports().size() - MAX_PORTS_TOLD));
        }
        if (facts.healthCheckNodePort() != null) {
            sentences.add("NodePort %d is kube-proxy's health check.".formatted(facts.healthCheckNodePort()));
        }
        sentences.add(settled.note());
        String message = String.join(" ", sentences).strip();
        if (facts.hasExternalName()) {
            message += " spec.externalName has no effect on a LoadBalancer Service; remove it.";
        }
        return Finding.of(Names.NODE_PORTS_READY, settled.reason(), message);
    }

    private static String nodePort(PortFacts.Port port, boolean needed) {
        if (port.nodePort() == null) {
            return needed ? "no NodePort is open" : "no NodePort is open, and the address needs none";
        }
        String chooser = switch (port.chooser()) {
            case USER -> "pinned by the user";
            case KUBERNETES -> "chosen by Kubernetes";
            case FAIRLEAD -> "chosen by Fairlead from the pool's range";
        };
        return "NodePort %d is open on every node, %s, and the address %s it"
                .formatted(port.nodePort(), chooser, needed ? "needs" : "does not need");
    }
}
