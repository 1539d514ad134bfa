package io.fairlead.cli.cleanup;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.kube.client.Clusters;
import picocli.CommandLine.Command;

@Command(
        name = "cleanup",
        header = "Removes what an uninstall of Fairlead leaves behind.",
        description = {
            "Deletes the balancer's shadow Services, marks each Service as no longer announced, and each pool and BGP resource as not ready. helm uninstall runs it for you. -n names the namespace that Fairlead was in (default: "
                    + Names.DEFAULT_NAMESPACE + ")."
        })
public final class CleanupCommand extends ClusterCommand {
    @Override
    protected int run() throws InterruptedException {
        String namespace = requireNonNullElse(cluster.typedNamespace(), Names.DEFAULT_NAMESPACE);
        try (KubernetesClient client = Clusters.connect(cluster.config())) {
            out().println(new Cleanup(client, namespace).run());
            return 0;
        }
    }
}
