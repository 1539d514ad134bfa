package io.fairlead.bgp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.fairlead.bgp.session.Trouble;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which connections the engine opens, seen from a socket that stands in for the router. */
@Tag("linux")
class BgpEngineTest {
    private static final Ip LOOPBACK = Ip.parse("127.0.0.1");

    private final ServerSocket router = new ServerSocket(0, 5, LOOPBACK.toInetAddress());
    private final BlockingQueue<String> troubles = new LinkedBlockingQueue<>();
    private final BgpEngine engine = new BgpEngine(false, (name, report) -> {
        Trouble trouble = report.session().trouble();
        if (trouble != null) {
            troubles.add(name + " " + trouble.kind() + ": " + trouble.message());
        }
    });

    BgpEngineTest() throws IOException {
        router.setSoTimeout(30_000);
    }

    @AfterEach
    void close() throws IOException {
        engine.close();
        router.close();
    }

    private BgpEngine.Wanted from(Ip source) {
        return new BgpEngine.Wanted(
                new PeerSettings(
                        new PeerSettings.Dial(LOOPBACK, router.getLocalPort(), null, source, null),
                        65001,
                        new PeerSettings.ExpectedAs.External(),
                        null,
                        Set.of(Family.IPv4),
                        PeerSettings.Timers.DEFAULT,
                        true,
                        null),
                false,
                Routes.UNKNOWN,
                true);
    }

    @Test
    void itDialsOnceAnotherDaemonHasGone() throws IOException, InterruptedException {
        try (Socket _ = new Socket(LOOPBACK.toInetAddress(), router.getLocalPort());
                Socket _ = router.accept()) {
            engine.apply(Map.of("tor", from(null)));
            assertThat(troubles.poll(30, SECONDS)).startsWith("tor AnotherDaemon");
        }
        try (Socket dialled = router.accept()) {
            assertThat(dialled.getInputStream().read())
                    .as("the start of an OPEN")
                    .isEqualTo(0xff);
        }
    }

    @Test
    void twoPeersThatTurnOutToHaveOneSourceAreDuplicates() throws IOException, InterruptedException {
        engine.apply(Map.of("first", from(null)));
        try (Socket _ = router.accept()) {
            engine.apply(Map.of("first", from(null), "second", from(LOOPBACK)));
            assertThat(troubles.poll(30, SECONDS)).startsWith("second DuplicatePeer: The BGPPeer first");
        }
    }

    @Test
    void aSourceThatTheNodeLacksIsNamed() throws InterruptedException {
        engine.apply(Map.of("tor", from(Ip.parse("192.0.2.99"))));
        assertThat(troubles.poll(30, SECONDS)).contains("does not have the address 192.0.2.99");
    }
}
