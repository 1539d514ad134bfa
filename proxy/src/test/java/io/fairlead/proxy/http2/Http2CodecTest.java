package io.fairlead.proxy.http2;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Http2CodecTest {
    private record Data(ByteBuf bytes, boolean last) {}

    private static ByteBuf wire(String hex) {
        return Unpooled.buffer(64 << 10).writeBytes(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    @Test
    void aFrameLetsGoOfTheBufferThatItWasReadIntoAndCountsTheSameForFlowControl() throws Exception {
        Http2Codec codec = Http2Codec.toPod(new Http2Codec.Owner() {});
        var channel = new EmbeddedChannel(codec);
        Http2Stream stream = codec.open();
        List<Data> heard = new ArrayList<>();
        codec.read(stream, new Http2Codec.Reader() {
            @Override
            public void headers(Http2Headers headers, boolean last) {}

            @Override
            public void data(ByteBuf bytes, boolean last) {
                heard.add(new Data(bytes, last));
            }

            @Override
            public void closed() {}
        });
        codec.write(stream, new DefaultHttp2Headers().method("PUT"), false);
        // Settings, and the status 200.
        channel.writeInbound(wire("000000 04 00 00000000  000001 01 04 00000001 88"));
        var flow = codec.decoder().flowController();
        int window = flow.windowSize(stream);

        // The last data: four bytes, and ten of padding.
        ByteBuf read = wire("00000e 00 09 00000001 09 00000008 000000000000000000");
        channel.writeInbound(read);

        assertThat(read.refCnt()).isZero();
        assertThat(heard).hasSize(1);
        assertThat(heard.getFirst().bytes().readInt()).isEqualTo(8);
        assertThat(heard.getFirst().last()).isTrue();
        assertThat(window - flow.windowSize(stream)).isEqualTo(14);
        assertThat(flow.unconsumedBytes(stream)).isEqualTo(4);
        heard.getFirst().bytes().release();
        channel.finishAndReleaseAll();
    }
}
