package io.fairlead.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.UsageError;
import io.fairlead.model.text.UserError;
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

    private @Nullable Config config;

    /** Reads the kubeconfig, once. */
    public Config config() {
        if (config == null) {
            config = Clusters.configure(kubeconfig, context == null ? null : context.strip(), System.getenv());
        }
        return config;
    }

    /** Words a failed request, with its cure. */
    public UserError explain(KubernetesClientException failure) {
        return Clusters.explain(config().getMasterUrl(), failure);
    }

    /** Null unless -n was given. */
    public @Nullable String typedNamespace() {
        return namespace == null ? null : ServiceName.label(namespace, "namespace");
    }

    /** That of -n, else that of the context. */
    public String namespace() {
        return ServiceName.label(
                requireNonNullElse(namespace, requireNonNullElse(config().getNamespace(), "default")), "namespace");
    }

    public ServiceName resolve(ServiceName.Typed service) {
        String flagged = typedNamespace();
        String prefixed = service.namespace();
        if (prefixed != null && flagged != null && !prefixed.equals(flagged)) {
            throw new UsageError("Two namespaces are given, %s and %s. Leave one out.".formatted(prefixed, flagged));
        }
        return new ServiceName(prefixed == null ? namespace() : prefixed, service.name());
    }
}
