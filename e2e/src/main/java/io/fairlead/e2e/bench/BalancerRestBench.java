package io.fairlead.e2e.bench;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.annotations.BalanceOptions;
import java.util.List;

/** The memory of a balancer that serves one Service and has had no traffic, beside {@link BareBalancer}. */
final class BalancerRestBench {
    private BalancerRestBench() {}

    static void run(Lab lab, Scorecard card) {
        Host node = lab.nodes.getFirst();
        lab.fairlead.start();
        lab.pods.start("web-a", "web", node);
        lab.api.resource(Manifests.uncheckedPool("bench", "198.18.1.1/32")).create();
        Service service = Manifests.service("web");
        service.getMetadata().getAnnotations().put(BalanceOptions.BALANCE, "round-robin");
        lab.api.resource(service).create();
        try (Balancers balancers = new Balancers(lab)) {
            Balancers.Instance balancer = balancers.startOn(List.of(node)).getFirst();
            balancers.awaitRoute("web");
            Workload pod = balancers.workload(node, balancer.name());
            try (Daemon bare = Baselines.start(BareBalancer.class, pod, balancer.host(), List.of())) {
                Io.pause(Baselines.TRIMMING);
                double resident = balancer.process().residentMb();
                card.atMost("resident memory before any traffic", resident, "MB", 110);
                card.note(
                        "of which its own, and not mapped from files",
                        balancer.process().anonymousMb(),
                        "MB");
                card.note("the same, beside the libraries alone", resident, "MB", "a bare balancer", bare.residentMb());
            }
        }
    }
}
