package io.fairlead.model.balancing;

import io.fairlead.model.addresses.Ip;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * One way to reach a pod that can serve. Backends with the same {@code pod} share its limit and its counters.
 *
 * @param node empty when not known
 */
public record Backend(String pod, String node, InetSocketAddress address, boolean terminating) {
    public Backend(String pod, String node, InetSocketAddress address) {
        this(pod, node, address, false);
    }

    /** Such as {@code web-1 (10.244.1.7:8080) on node b}. */
    public String describe() {
        InetAddress ip = address.getAddress();
        String where = ip == null
                ? "port " + address.getPort()
                : Ip.of(ip.getAddress()).withPort(address.getPort());
        return pod + " (" + where + ")" + (node.isEmpty() ? "" : " on node " + node);
    }
}
