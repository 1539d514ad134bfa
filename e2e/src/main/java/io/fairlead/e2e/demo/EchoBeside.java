package io.fairlead.e2e.demo;

import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.OutageMeter;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;

/** Measures an address's outage through a UDP echo Service that shares it. */
final class EchoBeside {
    private EchoBeside() {}

    static Duration measureOutage(Lab lab, Ip address, Host podNode, Runnable fault) {
        lab.kubectl("annotate", "service", "web", Names.SHARING_KEY + "=demo");
        lab.pods.start("echo", "echo", podNode);
        lab.apply("""
                apiVersion: v1
                kind: Service
                metadata:
                  name: echo
                  annotations: {fairlead.io/sharing-key: demo, fairlead.io/addresses: %s}
                spec:
                  type: LoadBalancer
                  selector: {app: echo}
                  ports: [{protocol: UDP, port: 80, targetPort: 8080}]
                """.formatted(address));
        Cluster cluster = new Cluster(lab);
        cluster.awaitAnnounced("echo");
        cluster.awaitProxies(address, "echo");
        try (OutageMeter meter = new OutageMeter(lab.client, address)) {
            return meter.measure(fault);
        } finally {
            lab.kubectl("delete", "service", "echo");
            lab.pods.stop("echo");
        }
    }
}
