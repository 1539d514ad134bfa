package io.fairlead.cli.forward;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.kube.client.Clusters;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "forward",
        header = "Forwards local ports to a Service, balanced over all its ready pods.",
        description =
                "Like kubectl port-forward, but each connection, or each HTTP request, goes to the next pod, and pods may come and go. It needs nothing installed in the cluster, and runs until Ctrl-C.",
        footer = {"%nExamples:", "  fairlead forward svc/web 8080:80", "  fairlead forward web :http --http -n shop"})
public final class ForwardCommand extends ClusterCommand {
    @Parameters(index = "0", paramLabel = "SERVICE", description = "NAME, svc/NAME or NAMESPACE/NAME.")
    private String service = "";

    @Parameters(
            index = "1..*",
            arity = "0..*",
            paramLabel = "[LOCAL:]PORT",
            description =
                    "A Service port's number or name, and the port to listen on if another; :PORT takes any that is free (default: every TCP port).")
    private List<String> ports = new ArrayList<>();

    @Mixin
    private ListenOptions listen = new ListenOptions();

    @Override
    protected int run() throws InterruptedException {
        ServiceName.Typed name = ServiceName.parse(service);
        List<PortRequest> requests = ports.stream().map(PortRequest::parse).toList();
        LocalListener listening = listen.read();
        listening.requireOwnAddress();
        ServiceName target = cluster.resolve(name);
        try (KubernetesClient client = Clusters.connect(cluster.config());
                Forwarder forwarder = new Forwarder(client, target, listening, Screen.of(out()))) {
            forwarder.start(requests);
            Thread.currentThread().join();
            return 0;
        }
    }
}
