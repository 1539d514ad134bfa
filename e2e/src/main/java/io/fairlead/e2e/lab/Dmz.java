package io.fairlead.e2e.lab;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A second segment, on which the nodes have no address. Its visitor has one. */
public final class Dmz implements AutoCloseable {
    public static final String LINK = "dmz0";

    public final Host visitor = Host.create("visitor", Ip.parse("198.19.40.100"), Ip.parse("fd00:19:40::100"));
    private final Lab lab;
    private @Nullable Host far;

    /** @param linkLocal whether the nodes have even the IPv6 address that Linux gives each interface. With it, they answer no ARP there for
     * their other addresses, so that each way of watching is tried alone.
     */
    public Dmz(Lab lab, boolean linkLocal) {
        this.lab = lab;
        Host.CONTROL.sh("""
                ip link add dmz up type bridge mcast_snooping 0
                ip link add visitor up master dmz type veth peer name eth0 netns visitor
                ip -n visitor address add 198.19.40.100/24 dev eth0
                ip -n visitor link set eth0 up
                """);
        for (Host node : lab.nodes) {
            Host.CONTROL.sh(
                    "ip link add dmz-%1$s up master dmz type veth peer name dmz0 netns %1$s".formatted(node.name()));
            node.sh("""
                    echo %d > /proc/sys/net/ipv6/conf/dmz0/disable_ipv6
                    echo %d > /proc/sys/net/ipv4/conf/dmz0/arp_ignore
                    ip link set dmz0 up
                    ip route add 198.19.40.0/24 dev dmz0
                    """.formatted(linkLocal ? 0 : 1, linkLocal ? 1 : 0));
        }
    }

    /** Gives a node addresses on the segment, and makes the visitor its router. Returns a client behind that router. */
    public Host addRouterFor(Host node) {
        Host client = Host.create("far", Ip.parse("198.19.41.100"), Ip.parse("fd00:19:41::100"));
        far = client;
        node.sh("ip address add 198.19.40.11/24 dev dmz0; ip address add fd00:19:40::11/64 dev dmz0 nodad");
        visitor.sh("""
                ip address add 198.19.40.1/24 dev eth0
                ip address add fd00:19:40::1/64 dev eth0 nodad
                ip link add down0 up type veth peer name eth0 netns far
                ip address add 198.19.41.1/24 dev down0
                ip address add fd00:19:41::1/64 dev down0 nodad
                echo 1 > /proc/sys/net/ipv4/ip_forward
                echo 1 > /proc/sys/net/ipv6/conf/all/forwarding
                """);
        client.sh("""
                ip link set eth0 up
                ip address add 198.19.41.100/24 dev eth0
                ip address add fd00:19:41::100/64 dev eth0 nodad
                ip route add default via 198.19.41.1
                ip route add default via fd00:19:41::1
                """);
        return client;
    }

    public static L2Advertisement advertisement(String link) {
        L2Advertisement advertisement = new L2Advertisement();
        advertisement.getMetadata().setName(link);
        advertisement.setSpec(
                new AdvertisementSpec(List.of(), List.of(), List.of(), List.of(link), List.of(), List.of(), null));
        return advertisement;
    }

    public Mac macOf(Host node) {
        return Mac.parse(node.run("cat", "/sys/class/net/dmz0/address").strip());
    }

    public void cut(Host node) {
        Host.CONTROL.sh("ip link set dmz-" + node.name() + " nomaster");
    }

    @Override
    public void close() {
        lab.nodes.forEach(node -> node.sh("ip link delete dmz0"));
        lab.lan.remove(visitor);
        Host.CONTROL.sh("ip link delete dmz" + (far == null ? "" : "; ip netns delete far"));
    }
}
