package io.fairlead.balancer;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.client.Watches;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Follows the holder and the standbys of one address, and hears of no other claim. */
final class AnnouncerWatch implements AutoCloseable {
    final String claimName;

    private final Watches watches;
    private final Runnable onChange;
    private volatile List<String> nodes = List.of();

    AnnouncerWatch(KubernetesClient client, String claimName, Runnable onChange) {
        this.claimName = claimName;
        this.onChange = onChange;
        watches = new Watches(client);
        watches.add(
                AddressClaim.class,
                client.resources(AddressClaim.class).withField("metadata.name", claimName),
                claim -> set(claim.getSpec()
                        .placement()
                        .announcers(claim.getStatus())
                        .inOrder()),
                _ -> set(List.of()));
    }

    private void set(List<String> fresh) {
        if (!fresh.equals(nodes)) {
            nodes = fresh;
            onChange.run();
        }
    }

    /** The holder, then the standbys. */
    List<String> nodes() {
        return nodes;
    }

    CompletableFuture<Void> synced() {
        return watches.synced();
    }

    @Override
    public void close() {
        watches.close();
    }
}
