package io.fairlead.proxy.http2;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2DataFrame;

/**
 * Gives each frame of data a buffer of its own size. The codec hands out slices of the buffer that it reads into, and
 * cannot drop what it has read while one is alive. On a busy connection one always is, so that buffer would grow to
 * all that the connection ever carried.
 */
@ChannelHandler.Sharable
final class OwnBuffers extends ChannelInboundHandlerAdapter {
    static final OwnBuffers INSTANCE = new OwnBuffers();

    private OwnBuffers() {}

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        context.fireChannelRead(frame instanceof Http2DataFrame data ? copy(context, data) : frame);
    }

    private static Object copy(ChannelHandlerContext context, Http2DataFrame data) {
        try {
            ByteBuf slice = data.content();
            ByteBuf own = context.alloc().ioBuffer(slice.readableBytes()).writeBytes(slice);
            return data.replace(own).stream(data.stream());
        } finally {
            data.release();
        }
    }
}
