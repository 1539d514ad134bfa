package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;

class ProxyRelayTest {
    @Test
    void onlyThisProcessGetsToUseTheSocksProxy() throws IOException {
        try (ServerSocket socks = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            OutboundProxy outbound = requireNonNull(OutboundProxy.fromEnvironment(
                    Url.parse("https://cluster.test").orElseThrow(),
                    Map.of("HTTPS_PROXY", "socks5://127.0.0.1:" + socks.getLocalPort())));
            try (ProxyRelay relay = new ProxyRelay(outbound, (SSLSocketFactory) SSLSocketFactory.getDefault(), "")) {
                try (Socket stranger = connect(relay, "Bearer wrong")) {
                    assertThat(stranger.getInputStream().read()).isEqualTo(-1);
                }
                socks.setSoTimeout(1);
                assertThatThrownBy(socks::accept).isInstanceOf(SocketTimeoutException.class);

                socks.setSoTimeout(60_000);
                try (Socket _ = connect(relay, outbound.authorization);
                        Socket relayed = socks.accept()) {
                    assertThat(relayed.getInputStream().read())
                            .as("the SOCKS version")
                            .isEqualTo(5);
                }
            }
        }
    }

    private static Socket connect(ProxyRelay relay, String authorization) throws IOException {
        Socket socket = new Socket(relay.address().getAddress(), relay.address().getPort());
        String head = "CONNECT cluster.test:443 HTTP/1.1\r\nProxy-Authorization: " + authorization + "\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
        return socket;
    }
}
