package io.fairlead.kube.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A context of a kubeconfig. fabric8's settings hold its server and namespace, and its HTTP clients know the rest. */
public final class Kubeconfig extends Config {
    private final ClientFactory clients;

    private Kubeconfig(Url server, String namespace, ClientFactory clients) {
        super(false);
        this.clients = clients;
        setMasterUrl(server.toString());
        setNamespace(namespace.isEmpty() ? null : namespace);
    }

    /** Empty if there is no kubeconfig at all, as in a pod. An exec plugin has run by the time that this returns. */
    public static Optional<Config> read(
            @Nullable Path file, @Nullable String context, Map<String, String> environment) {
        KubeconfigFiles files = file == null ? KubeconfigFiles.find(environment) : KubeconfigFiles.of(file);
        if (files.files().isEmpty() && context == null) {
            return Optional.empty();
        }
        String name = context == null ? files.currentContext() : context;
        Section chosen = files.entry("context", name)
                .orElseThrow(() -> new UserError(
                        name.isEmpty()
                                ? "No cluster is configured: the kubeconfig has no current-context. Give --context."
                                : "The kubeconfig has no context %s. \"kubectl config get-contexts\" lists them."
                                        .formatted(Text.quote(name))));
        return Optional.of(of(chosen, files, environment));
    }

    /** fabric8's own for a configuration that is not from a kubeconfig. */
    public static HttpClient.Factory httpClients(Config config) {
        return config instanceof Kubeconfig kubeconfig ? kubeconfig.clients : new JdkHttpClientFactory();
    }

    private static Kubeconfig of(Section context, KubeconfigFiles files, Map<String, String> environment) {
        Section cluster = files.entry("cluster", context.text("cluster"))
                .orElseThrow(
                        () -> context.refuse("cluster", "there is none named " + Text.quote(context.text("cluster"))));
        Url server = Url.parse(cluster.text("server"))
                .filter(url -> url.isHttps() || url.scheme().equals("http"))
                .orElseThrow(() -> cluster.refuse(
                        "server",
                        "it must be an http or https URL, with an address or a name of letters, digits and hyphens"));
        Section empty = new Section(context.file(), "the kubeconfig", Map.of());
        String userName = context.text("user");
        Section user = files.entry("user", userName).orElse(empty);
        // Over plain HTTP, kubectl reads neither the TLS settings nor the user's credentials.
        ServerTls tls = ServerTls.of(server.isHttps() ? cluster : empty, environment);
        OutboundProxy outbound = OutboundProxy.of(cluster, server, environment);
        Impersonation impersonation = Impersonation.of(user);
        Login login = server.isHttps()
                ? new UserCredentials(userName, cluster, server, environment).login(user)
                : Login.fixed(
                        server.login() == null
                                ? Credential.NONE
                                : new Credential(HttpClientUtils.basicCredentials(server.login()), null, Instant.MAX));
        return new Kubeconfig(
                server, context.text("namespace"), new ClientFactory(tls, outbound, login, impersonation));
    }
}
