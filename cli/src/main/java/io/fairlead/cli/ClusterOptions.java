package io.fairlead.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.UsageError;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's flags for choosing a cluster and a namespace. */
public final class ClusterOptions {

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace.")
    private @Nullable String namespace;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context to use.")
    private @Nullable String context;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig, in place of KUBECONFIG or the one in ~/.kube.")
    private @Nullable Path kubeconfig;

    public Config config() {
        return Clusters.configure(kubeconfig, context == null ? null : context.strip(), System.getenv());
    }

    /** Null unless -n was given. */
    public @Nullable String typedNamespace() {
        return namespace == null ? null : ServiceName.label(namespace, "namespace");
    }

    /** That of -n, else that of the context. */
    public String namespace(Config config) {
        return ServiceName.label(
                requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")), "namespace");
    }

    public ServiceName resolve(ServiceName.Typed service, Config config) {
        String flagged = typedNamespace();
        String prefixed = service.namespace();
        if (prefixed != null && flagged != null && !prefixed.equals(flagged)) {
            throw new UsageError("Two namespaces are given, %s and %s. Leave one out.".formatted(prefixed, flagged));
        }
        return new ServiceName(prefixed == null ? namespace(config) : prefixed, service.name());
    }
}
