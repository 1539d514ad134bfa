package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static io.fairlead.proxy.Rig.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.balancing.Backend;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that bind a login to the connection. */
class LoginTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Semaphore mayAnswer = new Semaphore(0);

    /** A login takes two requests on one connection. Each answer names the pod, and how far that has come. */
    private Backend pod(String name) throws IOException {
        return rig.pod(name, wire -> {
                    String user = "nobody";
                    while (true) {
                        String head = wire.message().head();
                        if (head.contains("hello")) {
                            user = "challenged";
                        } else if (head.contains("proof") && user.equals("challenged")) {
                            user = "alice";
                        } else if (head.contains("/slow")) {
                            mayAnswer.acquire();
                        }
                        String body = name + " " + user;
                        String status = head.contains("/guarded") ? "401 No|WWW-Authenticate: Novel" : "200 OK";
                        wire.send("HTTP/1.1 " + status + "|Content-Length: " + body.length() + "||" + body);
                        if (head.contains("/last")) {
                            return;
                        }
                    }
                })
                .backend();
    }

    private static String logIn(Wire client, String header) throws IOException {
        client.send("GET / HTTP/1.1|Host: s|" + header + " hello||").message();
        return client.send("POST / HTTP/1.1|Host: s|" + header + " proof||")
                .message()
                .body();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Authorization: NTLM", "Authorization: Basic", "X-Login:"})
    void noClientGetsAConnectionThatAnotherHasUsed(String header) throws Exception {
        var address = rig.serve(HTTP, pod("a"));
        assertThat(logIn(rig.connect(address), header)).isEqualTo("a alice");
        for (int i = 0; i < 8; i++) {
            assertThat(rig.connect(address).get("/").body()).isEqualTo("a nobody");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Authorization: NTLM",
                "authorization: negotiate",
                "AUTHORIZATION: Kerberos",
                "Proxy-Authorization: NTLM",
                "Authorization: Novel"
            })
    void aLoginKeepsItsConnectionAmongSeveralPods(String header) throws Exception {
        Wire client = rig.connect(rig.serve(HTTP, pod("a"), pod("b")));
        assertThat(List.of(
                        logIn(client, header),
                        client.get("/").body(),
                        client.get("/").body()))
                .containsOnly("a alice");
    }

    @Test
    void aChallengeKeepsItsConnectionToo() throws Exception {
        Wire client = rig.connect(rig.serve(HTTP, pod("a"), pod("b")));
        assertThat(client.get("/guarded").status()).isEqualTo(401);
        assertThat(logIn(client, "X-Login:")).isEqualTo("a alice");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bearer x", "basic eDp5", "a-bare-key"})
    void credentialsThatStandByThemselvesAreStillBalanced(String credentials) throws Exception {
        Wire client = rig.connect(rig.serve(HTTP, pod("a"), pod("b")));
        String request = "GET / HTTP/1.1|Host: s|Authorization: " + credentials + "||";
        assertThat(List.of(
                        client.send(request).message().body(),
                        client.send(request).message().body()))
                .containsExactly("a nobody", "b nobody");
    }

    @Test
    void aLoginOutlastsAPauseAndItsPodsReadinessAndEndsWithThePodsConnection() throws Exception {
        Backend other = pod("b");
        Wire client = rig.connect(rig.serve(HTTP, pod("a"), other));
        logIn(client, "Authorization: NTLM");
        rig.serve(HTTP, other);
        assertThat(client.get("/").body()).isEqualTo("a alice");
        Thread.sleep(1_300);
        assertThat(List.of(client.get("/last").body(), client.rest())).containsExactly("a alice", "");
    }

    @Test
    void underALimitALoginTakesAPlaceOnlyForEachRequestAndWaitsForItsOwnPod() throws Exception {
        var address = rig.serve(HTTP, policy("max-concurrency", "1"), pod("a"));
        Wire alice = rig.connect(address);
        logIn(alice, "Authorization: NTLM");
        Wire other = rig.connect(address).request("/slow");
        Rig.eventually(() -> assertThat(mayAnswer.hasQueuedThreads()).isTrue());
        alice.request("/");
        rig.awaitQueued(1);
        mayAnswer.release();
        assertThat(List.of(other.message().body(), alice.message().body())).containsExactly("a nobody", "a alice");
    }
}
