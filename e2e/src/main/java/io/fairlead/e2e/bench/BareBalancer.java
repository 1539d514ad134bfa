package io.fairlead.e2e.bench;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Watches;
import io.fairlead.proxy.core.Transport;
import java.net.InetSocketAddress;

/** The least that any balancer must have: a watch of EndpointSlices, and Netty listening on a port. */
public final class BareBalancer {
    private BareBalancer() {}

    public static void main(String[] args) throws InterruptedException {
        var _ = Transport.listen(new InetSocketAddress(0), Transport.newLoops(2).next(), _ -> {})
                .sync();
        Watches watches = new Watches(Clusters.connect());
        watches.add(EndpointSlice.class, _ -> {}, _ -> {});
        watches.synced().join();
        System.out.println(Baselines.WATCHING);
        Thread.currentThread().join();
    }
}
