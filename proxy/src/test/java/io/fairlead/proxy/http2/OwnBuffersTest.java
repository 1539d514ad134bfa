package io.fairlead.proxy.http2;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import org.junit.jupiter.api.Test;

class OwnBuffersTest {
    @Test
    void aFrameLetsGoOfTheBufferThatItWasReadIntoAndCountsTheSameForFlowControl() {
        ByteBuf read = Unpooled.buffer(64 << 10).writeInt(7).writeInt(8);
        var channel = new EmbeddedChannel(OwnBuffers.INSTANCE);
        channel.writeInbound(new DefaultHttp2DataFrame(read.slice(4, 4), true, 10));
        Http2DataFrame frame = channel.readInbound();

        assertThat(read.refCnt()).isZero();
        assertThat(frame.content().readInt()).isEqualTo(8);
        assertThat(frame.isEndStream()).isTrue();
        assertThat(frame.initialFlowControlledBytes()).isEqualTo(14);
        frame.release();
    }
}
