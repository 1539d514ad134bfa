package io.fairlead.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.Dialer;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.http.HttpVersionSniffer.Speech;
import io.fairlead.proxy.schedule.BufferBudget;
import io.fairlead.proxy.schedule.ConnectionBudget;
import io.fairlead.proxy.schedule.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpVersionSnifferTest {
    /** A {@code |} ends a read, {@code <>} is CR LF, {@code ^} begins TLS, and {@code #} and {@code _} are 1 and 0. */
    @ParameterizedTest
    @CsvSource({
        "GET / HTTP/1.1, HTTP1",
        "P|UT / HTTP/1.1, HTTP1",
        "PRI * |HTTP/|1.1, HTTP1",
        "<>|GET /, HTTP1",
        "^#|GET| / HT|TP/1.1, HTTP1",
        "PRI * HTTP/2.0, HTTP2",
        "P|RI * HTTP/|2|.0, HTTP2",
        "^|#_|A#, OTHER",
        "^#_ #_ #Ab random_, OTHER",
        "{json}, OTHER"
    })
    void theRightSessionGetsEveryByteHoweverTheyArrive(String written, Speech speech) {
        String reads = written.replace("<>", "\r\n")
                .replace("^", "\026\3")
                .replace('#', '\1')
                .replace('_', '\0');
        var shared = new LiveService.Shared(
                Limits.DEFAULT, Dialer.DIRECT, PodObserver.NONE, new ConnectionBudget(1, 0), new BufferBudget<>(0));
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var port = new BalancedPort("p", Protocol.HTTP, address, List.of());
        var policy = new Policy(BalanceOptions.read(Map.of()).options(), List.of(), Duration.ZERO);
        var service = new LiveService(shared, new BalancedService("s", policy, List.of(port)));
        EmbeddedChannel channel = new EmbeddedChannel();
        List<Speech> started = new ArrayList<>();
        new HttpVersionSniffer(new Client(channel, address, service, port), started::add).start();

        StringBuilder passedOn = new StringBuilder();
        for (String read : reads.split("\\|", -1)) {
            channel.writeInbound(Unpooled.copiedBuffer(read, UTF_8));
        }
        channel.inboundMessages().forEach(bytes -> passedOn.append(((ByteBuf) bytes).toString(UTF_8)));
        channel.finishAndReleaseAll();

        assertThat(started).containsExactly(speech);
        assertThat(passedOn).hasToString(reads.replace("|", ""));
    }
}
