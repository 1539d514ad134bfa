package io.fairlead.model.addresses;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A port with its protocol is written as TCP/80. */
public final class Ports {
    /** They stay the node's even while their programs are down. The chart's admission policy has the same list. */
    public static final Map<String, String> VITAL = Map.of(
            "TCP/22", "SSH",
            "TCP/2379", "etcd",
            "TCP/2380", "etcd",
            "TCP/6443", "the API server",
            "TCP/10250", "the kubelet");

    private Ports() {}

    /** Kubernetes takes an unset protocol for TCP. */
    public static String of(@Nullable String protocol, int number) {
        return (protocol == null ? "TCP" : protocol) + "/" + number;
    }

    public static int numberOf(String port) {
        return Integer.parseInt(port.substring(port.indexOf('/') + 1));
    }
}
