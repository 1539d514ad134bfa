package io.fairlead.speaker.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointDiallerTest {
    @Test
    void theNodesOwnLoopbackIsNeverTried() throws IOException {
        try (ServerSocket listening = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<ProbeStatus.Target> targets = Stream.of("127.0.0.1", "::ffff:127.0.0.1", "localhost")
                    .map(address -> new ProbeStatus.Target("pod", "", address, listening.getLocalPort()))
                    .toList();

            assertThat(EndpointDialler.all(targets)).hasSize(3).containsOnly(ProbeStatus.Result.NotTried);
        }
    }

    /** Only the rule is asked; nothing is sent. */
    @ParameterizedTest
    @CsvSource({
        "10.244.1.2, true",
        "fd00::2, true",
        "169.254.1.1, false",
        "fe80::1, false",
        "224.0.0.1, false",
        "0.0.0.0, false"
    })
    void tellsPodsFromTheNodesSurroundings(String address, boolean pod) {
        assertThat(EndpointDialler.couldBeAPod(Ip.parse(address).toInetAddress()))
                .isEqualTo(pod);
    }
}
