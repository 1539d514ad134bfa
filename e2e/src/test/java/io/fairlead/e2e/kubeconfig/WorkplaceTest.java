package io.fairlead.e2e.kubeconfig;

import static io.fairlead.e2e.kubeconfig.Workplace.jwt;
import static io.fairlead.e2e.kubeconfig.Workplace.kubeconfig;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests with a stand-in cluster on loopback, and a folder of keys and plugins for it. */
@Tag("linux")
abstract class WorkplaceTest {
    static final String RENAMED = "server: 'https://127.0.0.1:RENAMED', certificate-authority: ca.crt";
    static Workplace place;

    static String oidc(long expiry, String refreshToken) {
        return """
                auth-provider: {name: oidc, config: {client-id: test, id-token: %s, refresh-token: %s, \
                idp-issuer-url: 'https://127.0.0.1:USUAL/issuer', idp-certificate-authority: DIR/ca.crt}}""".formatted(jwt(expiry), refreshToken);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        place = new Workplace(folder);
        place.write("token", "from-file\n");
        place.write("two-lines", "s3cret\ns3cret\n");
        place.write("empty", "");
        place.write("more/token", "beside-second\n");
        place.write("more/config", kubeconfig("server: 'http://127.0.0.1:PLAIN'", "tokenFile: token"));
    }

    @AfterAll
    static void stop() throws IOException {
        place.close();
    }

    @BeforeEach
    void forget() {
        place.cluster.refuse();
        place.cluster.takeVisits();
        place.write("runs", "");
    }
}
