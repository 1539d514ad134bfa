package io.fairlead.e2e.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** Has OpenSSL write certificates, and keys in every form. */
final class Keys {
    private static final String SCRIPT = """
            ec() { openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:${2:-P-256} -out $1.key; }
            root() { ec $1; openssl req -x509 -key $1.key -subj /CN=$1 -days 2 -out $1.crt; }
            sign() {
              echo "${3:-basicConstraints=CA:false}" >extensions
              openssl req -new -key $1.key -subj /CN=$1 |
                openssl x509 -req -CA $2.crt -CAkey $2.key -CAcreateserial -days 2 -extfile extensions -out $1.crt
            }
            server() {
              ec $1; sign $1 ca subjectAltName=$2
              openssl pkcs12 -export -inkey $1.key -in $1.crt -passout pass:test -out $1.p12
            }
            root ca; root other-ca
            server usual IP:127.0.0.1,DNS:localhost,DNS:cluster.test
            server renamed DNS:api.internal,IP:192.0.2.9
            ec ec; ec p384 P-384; ec p521 P-521
            openssl genpkey -algorithm RSA -out rsa.key
            openssl genrsa -primes 3 -out three-primes.key
            openssl genpkey -algorithm ED25519 -out ed25519.key
            openssl ecparam -name prime256v1 -genkey -out parameters.key
            for name in ec p384 p521 rsa three-primes ed25519 parameters; do sign $name ca; done
            for name in ec p384 p521 rsa; do openssl pkey -in $name.key -traditional -out $name.traditional; done
            ec middle; sign middle ca basicConstraints=CA:true
            ec leaf; sign leaf middle
            ec stranger; sign stranger other-ca
            cat leaf.crt middle.crt >chain.crt
            cat other-ca.crt ca.crt >bundle.crt
            cat ec.crt ec.traditional >certificate-first.pem
            cat rsa.traditional rsa.crt >key-first.pem
            { openssl pkey -in rsa.key -traditional -text; openssl x509 -in rsa.crt -text; } | sed 's/$/\\r/' >commented.pem
            openssl pkey -in ec.key -aes128 -passout pass:test -out encrypted.key
            """;

    private Keys() {}

    static void write(Path folder) {
        Run made = Run.of(folder, Map.of(), "", "sh", "-ec", SCRIPT);
        assertThat(made.exitCode()).as(made.output()).isZero();
    }

    static KeyManager[] ofServer(Path store) throws Exception {
        char[] password = "test".toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(KeyStore.getInstance(store.toFile(), password), password);
        return keys.getKeyManagers();
    }
}
