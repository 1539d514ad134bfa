package io.fairlead.examples.haproxy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** The operator presents tls.crt, and trusts only ca.crt. That is the agent's own certificate, so no name is checked. */
record Credentials(KeyManagerFactory keys, TrustManagerFactory trust) {
    static Credentials read(Path folder) {
        try {
            Certificate own = certificate(folder.resolve("tls.crt"));
            String pem = Files.readString(folder.resolve("tls.key")).replaceAll("-----[A-Z ]+-----", "");
            PrivateKey key = KeyFactory.getInstance(own.getPublicKey().getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem)));
            KeyStore ours = emptyStore();
            ours.setKeyEntry("operator", key, new char[0], new Certificate[] {own});
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(ours, new char[0]);

            KeyStore theirs = emptyStore();
            theirs.setCertificateEntry("agent", certificate(folder.resolve("ca.crt")));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(theirs);
            return new Credentials(keys, trust);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
            throw new IllegalArgumentException(
                    "%s needs tls.crt, tls.key and ca.crt, as \"fairlead-haproxy-agent keys\" makes them: %s"
                            .formatted(folder, failure));
        }
    }

    /** Each has a context of its own, since a shared one would try to resume a session, which socat refuses. */
    SSLSocket newSocket() throws IOException {
        try {
            SSLContext tls = SSLContext.getInstance("TLSv1.3");
            tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return (SSLSocket) tls.getSocketFactory().createSocket();
        } catch (GeneralSecurityException noTls) {
            throw new IllegalStateException(noTls);
        }
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Certificate certificate(Path file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(file)) {
            return CertificateFactory.getInstance("X.509").generateCertificate(in);
        }
    }
}
