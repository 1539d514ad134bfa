package io.fairlead.speaker.ports;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.OwnPorts.Listener;
import io.fairlead.model.time.Timers;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnPortsTest {
    private static final Listener WEB = new Listener("TCP/80", null);
    private static final Listener HIGH_UDP = new Listener("UDP/51820", null);

    private final LastingListeners lasting = new LastingListeners();

    @Test
    void onlySocketsThatOthersCanReachCount(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("tcp"), """
                  sl  local_address rem_address   st tx_queue
                   0: 00000000:0016 00000000:0000 0A 00000000:00000000 00
                   1: 3500007F:0035 00000000:0000 0A 00000000:00000000 00
                   2: 017AA8C0:0035 00000000:0000 0A 00000000:00000000 00
                   3: 0A14FEA9:0035 00000000:0000 0A 00000000:00000000 00
                   4: 0B0200C0:9C40 010200C0:01BB 01 00000000:00000000 00
                """);
        Files.writeString(folder.resolve("tcp6"), """
                  sl  local_address                         remote_address                        st tx_queue
                   0: 00000000000000000000000000000000:280A 00000000000000000000000000000000:0000 0A 00000000:00000000 00
                   1: 00000000000000000000000001000000:0277 00000000000000000000000000000000:0000 0A 00000000:00000000 00
                   2: 0000000000000000FFFF00000100007F:1D39 00000000000000000000000000000000:0000 0A 00000000:00000000 00
                   3: 0000000000000000FFFF00000B0200C0:1F90 00000000000000000000000000000000:0000 0A 00000000:00000000 00
                   4: B80D012000000000000000000B000000:01BB 00000000000000000000000000000000:0000 0A 00000000:00000000 00
                """);
        Files.writeString(folder.resolve("udp"), """
                   sl  local_address rem_address   st tx_queue
                  311: 0B0200C0:A000 010200C0:0035 01 00000000:00000000 00
                 1024: 00000000:2118 00000000:0000 07 00000000:00000000 00
                """);

        assertThat(SocketTables.listeners(folder))
                .containsExactlyInAnyOrder(
                        new Listener("TCP/22", null),
                        new Listener("TCP/53", "192.168.122.1"),
                        new Listener("TCP/10250", null),
                        new Listener("TCP/8080", "192.0.2.11"),
                        new Listener("TCP/443", "2001:db8::b"),
                        new Listener("UDP/8472", null));
    }

    @Test
    @Tag("linux")
    void theKernelsOwnTablesAreReadSo() throws IOException {
        try (ServerSocket open = new ServerSocket(0);
                DatagramSocket udp = new DatagramSocket();
                ServerSocket local = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(SocketTables.listeners(Path.of("/proc/self/net")))
                    .extracting(Listener::port)
                    .contains("TCP/" + open.getLocalPort(), "UDP/" + udp.getLocalPort())
                    .doesNotContain("TCP/" + local.getLocalPort());
        }
    }

    @Test
    void aServerKeepsItsPortThroughARestartAndNoLonger() {
        long restartMs = Timers.IN_USE.listenerRestartMs();
        lasting.after(Set.of(), 0);

        assertThat(lasting.after(Set.of(WEB), 1)).containsExactly(WEB);
        assertThat(lasting.after(Set.of(), restartMs)).containsExactly(WEB);
        assertThat(lasting.after(Set.of(), restartMs + 1)).isEmpty();
    }

    @Test
    void aHighUdpPortCountsOnlyIfItLasts() {
        long lifeMs = LastingListeners.CLIENT_LIFE_MS;
        lasting.after(Set.of(), 0);

        assertThat(lasting.after(Set.of(HIGH_UDP), 1)).isEmpty();
        assertThat(lasting.after(Set.of(), lifeMs + 1)).isEmpty();
        assertThat(lasting.after(Set.of(HIGH_UDP), lifeMs + 2)).isEmpty();
        assertThat(lasting.after(Set.of(HIGH_UDP), 2 * lifeMs + 2)).containsExactly(HIGH_UDP);
    }

    @Test
    void atTheFirstLookEveryPortCounts() {
        assertThat(lasting.after(Set.of(HIGH_UDP, WEB), 0)).containsExactly(WEB, HIGH_UDP);
    }
}
