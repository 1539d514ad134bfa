package io.fairlead.provider.nodeports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Service's ports, and who decided what about them.
 *
 * @param allocate the value of allocateLoadBalancerNodePorts
 * @param allocateIsUsers whether the user wrote that value, rather than leaving it to the default or to Fairlead
 * @param turnedOff whether Fairlead has set it to false before
 */
public record PortFacts(
        List<Port> ports,
        boolean allocate,
        boolean allocateIsUsers,
        boolean turnedOff,
        @Nullable Integer healthCheckNodePort,
        boolean hasExternalName) {
    public enum Chooser {
        USER,
        KUBERNETES,
        FAIRLEAD
    }

    public record Port(
            int port,
            String protocol,
            String targetPort,
            @Nullable Integer nodePort,
            Chooser chooser) {
        boolean isUnpinned() {
            return nodePort != null && chooser != Chooser.USER;
        }

        Port with(@Nullable Integer otherNodePort) {
            return new Port(port, protocol, targetPort, otherNodePort, Chooser.FAIRLEAD);
        }
    }

    boolean userWantsNodePorts() {
        return allocate && (allocateIsUsers || turnedOff);
    }
}
