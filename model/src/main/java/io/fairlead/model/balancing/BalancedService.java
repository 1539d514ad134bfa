package io.fairlead.model.balancing;

import java.util.List;

/**
 * One Service as the engine serves it. The policy, and so the limit on each pod, spans all its ports.
 *
 * @param name unique in one engine, such as {@code shop/web}
 */
public record BalancedService(String name, Policy policy, List<BalancedPort> ports, Relays relays) {
    public BalancedService {
        ports = List.copyOf(ports);
    }

    public BalancedService(String name, Policy policy, List<BalancedPort> ports) {
        this(name, policy, ports, Relays.NONE);
    }
}
