package io.fairlead.kubeconfig;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Whom to trust, and the name that the server must prove if that is not its URL's. */
record ServerTls(List<TrustManager> trust, @Nullable Name name, Supplier<List<TrustManager>> source) {
    ServerTls(List<TrustManager> trust, @Nullable Name name) {
        this(trust, name, () -> trust);
    }

    ServerTls readAgain() {
        return new ServerTls(source.get(), name, source);
    }

    /** An address is never sent in the handshake, so for one {@code indication} is empty. */
    record Name(String host, List<SNIServerName> indication) {}

    /** Debian's and Alpine's, Red Hat's, SUSE's, and that of macOS. */
    private static final List<String> SYSTEM_BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    static ServerTls of(Section cluster, Map<String, String> environment) {
        Supplier<List<TrustManager>> source = () -> cluster.flag("insecure-skip-tls-verify")
                ? anyone()
                : trust(cluster, "certificate-authority", environment);
        return new ServerTls(source.get(), cluster.has("tls-server-name") ? name(cluster) : null, source);
    }

    /** The field's authorities alone, or without it those of Java and of the system. */
    static List<TrustManager> trust(Section section, String field, Map<String, String> environment) {
        try {
            List<X509Certificate> authorities =
                    section.hasPem(field) ? section.pem(field).certificates() : defaultAuthorities(environment);
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
            return managers(store);
        } catch (GeneralSecurityException | IOException failure) {
            throw new IllegalStateException(failure);
        }
    }

    SSLContext context(@Nullable ClientCertificate certificate) {
        SSLContext context = SSLUtils.sslContext(
                Stream.ofNullable(certificate).toArray(KeyManager[]::new), trust.toArray(TrustManager[]::new));
        return name == null ? context : new RenamingContext(context, name);
    }

    private static Name name(Section cluster) {
        String host = cluster.text("tls-server-name").replaceFirst("\\.$", "");
        try {
            return new Name(host, Ip.tryParse(host).isPresent() ? List.of() : List.of(new SNIHostName(host)));
        } catch (IllegalArgumentException bad) {
            throw cluster.refuse("tls-server-name", "it must be an address, or a name of letters, digits and hyphens");
        }
    }

    private static List<X509Certificate> defaultAuthorities(Map<String, String> environment)
            throws GeneralSecurityException {
        List<X509Certificate> authorities =
                new ArrayList<>(List.of(((X509TrustManager) managers(null).getFirst()).getAcceptedIssuers()));
        String chosen = environment.getOrDefault("SSL_CERT_FILE", "");
        (chosen.isEmpty() ? SYSTEM_BUNDLES.stream() : Stream.of(chosen))
                .map(bundle -> Path.of(bundle).toAbsolutePath())
                .filter(bundle -> Files.isReadable(bundle) && bundle.toFile().length() > 0)
                .findFirst()
                .map(bundle -> new Section(bundle, "this machine", Map.of("SSL_CERT_FILE", bundle)))
                .ifPresent(
                        system -> authorities.addAll(system.pem("SSL_CERT_FILE").certificates()));
        return authorities;
    }

    private static List<TrustManager> managers(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return List.of(factory.getTrustManagers());
    }

    private static List<TrustManager> anyone() {
        try {
            return List.of(SSLUtils.trustManagers(null, null, true, null, null));
        } catch (GeneralSecurityException | IOException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
