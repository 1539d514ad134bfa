package io.fairlead.proxy.core;

import io.netty.channel.Channel;
import io.netty.handler.codec.haproxy.HAProxyCommand;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageEncoder;
import io.netty.handler.codec.haproxy.HAProxyProtocolVersion;
import io.netty.handler.codec.haproxy.HAProxyProxiedProtocol;
import io.netty.handler.codec.haproxy.HAProxyTLV;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;

/** Writes the PROXY protocol's header, which tells the other end who the client is. */
public final class ProxyHeader {
    private ProxyHeader() {}

    public static void write(Client client, Channel to, HAProxyProtocolVersion version, List<HAProxyTLV> extras) {
        InetAddress source = client.source.getAddress();
        InetSocketAddress destination = destination(client);
        to.pipeline().addLast(HAProxyMessageEncoder.INSTANCE);
        to.writeAndFlush(new HAProxyMessage(
                version,
                HAProxyCommand.PROXY,
                source instanceof Inet6Address ? HAProxyProxiedProtocol.TCP6 : HAProxyProxiedProtocol.TCP4,
                NetUtil.toAddressString(source),
                NetUtil.toAddressString(destination.getAddress()),
                client.source.getPort(),
                destination.getPort(),
                extras));
        to.pipeline().remove(HAProxyMessageEncoder.INSTANCE);
    }

    /** The header has room for one family only. */
    private static InetSocketAddress destination(Client client) {
        boolean ipv6 = client.source.getAddress() instanceof Inet6Address;
        return Stream.concat(client.port.advertised().stream(), Stream.ofNullable((InetSocketAddress)
                        client.channel.localAddress()))
                .filter(address -> address.getAddress() instanceof Inet6Address == ipv6)
                .findFirst()
                .orElseGet(() -> new InetSocketAddress(InetAddress.ofLiteral(ipv6 ? "::" : "0.0.0.0"), 0));
    }
}
