package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fairlead.model.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A field's PEM text, in which certificates, keys, parameters and comments may come in any order. */
final class Pem {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    private final Section section;
    private final String field;
    private final String text;

    Pem(Section section, String field, String text) {
        this.section = section;
        this.field = field;
        this.text = text;
    }

    byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    /** Like kubectl, this passes over a certificate that it cannot parse, as long as there is another. */
    List<X509Certificate> certificates() {
        List<X509Certificate> certificates = new ArrayList<>();
        String fault = "it holds no PEM certificate";
        for (MatchResult block : BLOCK.matcher(text).results().toList()) {
            if (block.group(1).equals("CERTIFICATE")) {
                try {
                    certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(der(block))));
                } catch (CertificateException | IllegalArgumentException bad) {
                    fault = "its certificate is damaged";
                }
            }
        }
        if (certificates.isEmpty()) {
            throw refuse(fault);
        }
        return List.copyOf(certificates);
    }

    /** The certificate tells the algorithm, which the key's label does not. */
    PrivateKey keyOf(X509Certificate certificate) {
        MatchResult block = BLOCK.matcher(text)
                .results()
                .filter(each -> each.group(1).endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> refuse("it holds no PEM private key"));
        if (block.group().contains("ENCRYPTED")) {
            throw refuse("the key is encrypted");
        }
        String algorithm = certificate.getPublicKey().getAlgorithm();
        try {
            return key(block, certificate, algorithm);
        } catch (GeneralSecurityException | IOException | RuntimeException bad) {
            throw refuse("it is not the certificate's %s key in PKCS #1, PKCS #8 or SEC 1 form".formatted(algorithm));
        }
    }

    UserError refuse(String reason) {
        return section.refuse(field, reason);
    }

    private static PrivateKey key(MatchResult block, X509Certificate certificate, String algorithm)
            throws GeneralSecurityException, IOException {
        try {
            return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der(block)));
        } catch (InvalidKeySpecException notPkcs8) {
            return pkcs1OrSec1(block, certificate, algorithm);
        }
    }

    /** fabric8 offers its parsers of these forms only by way of a key store. */
    private static PrivateKey pkcs1OrSec1(MatchResult block, X509Certificate certificate, String algorithm)
            throws GeneralSecurityException, IOException {
        char[] password = "in memory".toCharArray();
        InputStream key = new ByteArrayInputStream(block.group().getBytes(ISO_8859_1));
        KeyStore store = CertUtils.createKeyStore(
                new ByteArrayInputStream(certificate.getEncoded()), key, algorithm, password, null, password);
        return (PrivateKey) store.getKey(store.getCertificateAlias(certificate), password);
    }

    private static byte[] der(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }
}
