package io.fairlead.bgp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.fairlead.bgp.session.Trouble;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One established session over TCP, seen from a socket that stands in for the router. Messages are in hex, from their type on. */
@Tag("linux")
class PeeringTest {
    private static final Ip LOOPBACK = Ip.parse("127.0.0.1");
    private static final int MARKER_BYTES = 16;

    /** From AS 65000, with IPv4, four-byte AS numbers and graceful restart. */
    private static final String OPEN =
            "01" + "04fde8005a0a000001" + "120210" + "010400010001" + "41040000fde8" + "40020078";

    private static final String KEEPALIVE = "04";
    private static final String END_OF_RIB = "0200000000";
    private static final String PREFIX = "20c0000201";
    private static final Map<Subnet, Attributes> ROUTES = Map.of(Subnet.parse("192.0.2.1/32"), Attributes.NONE);

    private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();
    private final BgpEngine engine = new BgpEngine(false, (name, report) -> {
        Trouble trouble = report.session().trouble();
        reports.add(name + " " + (report.session().established() ? "up" : trouble == null ? "down" : trouble.kind()));
    });
    private ServerSocket listener;
    private Socket router;
    private boolean engineIsClosed;

    private void want(String name, Routes routes) {
        PeerSettings settings = new PeerSettings(
                new PeerSettings.Dial(LOOPBACK, listener.getLocalPort(), null, null, null),
                65001,
                new PeerSettings.ExpectedAs.External(),
                Ip.parse("10.0.0.2"),
                Set.of(Family.IPv4),
                PeerSettings.Timers.DEFAULT,
                true,
                null);
        engine.apply(Map.of(name, new BgpEngine.Wanted(settings, false, routes, true)));
    }

    private void send(String message) throws IOException {
        String length = "%04x".formatted(MARKER_BYTES + 2 + message.length() / 2);
        router.getOutputStream().write(HexFormat.of().parseHex("ff".repeat(MARKER_BYTES) + length + message));
    }

    /** Returns the next message that is no KEEPALIVE, or "closed". */
    private String receive() throws IOException {
        DataInputStream in = new DataInputStream(router.getInputStream());
        if (in.readNBytes(MARKER_BYTES).length == 0) {
            return "closed";
        }
        String message = HexFormat.of().formatHex(in.readNBytes(in.readUnsignedShort() - MARKER_BYTES - 2));
        return message.equals(KEEPALIVE) ? receive() : message;
    }

    private void awaitReport(String wanted) throws InterruptedException {
        String report;
        do {
            report = reports.poll(30, SECONDS);
            assertThat(report).as("the report %s", wanted).isNotNull();
        } while (!report.equals(wanted));
    }

    @BeforeEach
    void establish() throws IOException, InterruptedException {
        listener = new ServerSocket(0, 5, LOOPBACK.toInetAddress());
        listener.setSoTimeout(30_000);
        want("tor", new Routes(ROUTES, false));
        router = listener.accept();
        router.setSoTimeout(30_000);
        assertThat(receive()).startsWith("0104fde9");
        send(OPEN);
        send(KEEPALIVE);
        awaitReport("tor up");
        assertThat(receive()).startsWith("020000").endsWith(PREFIX);
    }

    @AfterEach
    void close() throws IOException {
        if (!engineIsClosed) {
            engine.close();
        }
        router.close();
        listener.close();
    }

    @Test
    void endOfRibWaitsUntilTheRoutesAreCompleteAndARenamingKeepsTheSession() throws IOException, InterruptedException {
        want("tor", new Routes(Map.of(), false));
        assertThat(receive()).isEqualTo("020005" + PREFIX + "0000");
        want("renamed", new Routes(Map.of(), true));
        awaitReport("renamed up");
        assertThat(receive()).isEqualTo(END_OF_RIB);
    }

    @Test
    void aRestartSaysNothingSoThatTheRouterKeepsTheRoutes() throws IOException {
        engine.close();
        engineIsClosed = true;
        assertThat(receive()).isEqualTo("closed");
    }

    @Test
    void aShutdownSaysCease() throws IOException {
        engine.withdraw();
        assertThat(receive()).startsWith("0306");
        assertThat(receive()).isEqualTo("closed");
    }

    @Test
    void aMessageOfNoKnownTypeIsRefusedAndEndsTheSession() throws IOException, InterruptedException {
        send("63");
        assertThat(receive()).isEqualTo("03010363");
        assertThat(receive()).isEqualTo("closed");
        awaitReport("tor ProtocolError");
    }

    @Test
    void aRouterThatHangsUpIsReported() throws IOException, InterruptedException {
        router.shutdownOutput();
        awaitReport("tor ConnectionLost");
    }
}
