package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.proxy.core.Dialer;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No pod is blamed for what the balancer lacks. */
class OwnFailureTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private void assertOnlyTheBalancerIsBlamed() {
        assertThat(rig.rejected(Rejection.BALANCER_FAILED)).isOne();
        assertThat(rig.rejected(Rejection.POD_FAILED)).isZero();
        assertThat(rig.report().pods()).allMatch(pod -> pod.reachable() && pod.failedConnects() == 0);
        assertThat(rig.events).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--http1.1", "--http2-prior-knowledge"})
    void noMemoryToReadAPodsAnswer(String version) throws Exception {
        rig.dialer = (service, backend, loop, timeout) -> {
            var dialled = Dialer.DIRECT.dial(service, backend, loop, timeout);
            dialled.channel().pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                @Override
                public void channelRead(ChannelHandlerContext context, Object bytes) {
                    ReferenceCountUtil.release(bytes);
                    context.fireExceptionCaught(new OutOfMemoryError("made by the test"));
                }
            });
            return dialled;
        };
        String url = "http://127.0.0.1:" + rig.serve(HTTP, rig.greeter("a")).getPort();
        assertThat(Programs.run("curl", "-s", "--noproxy", "*", version, "-w", "%{http_code}", url))
                .matches("(?s).*50[23]");
        assertOnlyTheBalancerIsBlamed();
    }

    @Test
    void noSocketToDialWith() throws Exception {
        rig.dialer = (_, _, _, _) -> new EmbeddedChannel().newFailedFuture(new ChannelException("too many files"));
        assertThat(rig.connect(rig.serve(HTTP, rig.webPod("a"))).get("/").status())
                .isEqualTo(503);
        assertOnlyTheBalancerIsBlamed();
    }
}
