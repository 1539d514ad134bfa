package io.fairlead.cli.init;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of {@code init --bgp}. A flag that was not given is null or empty.
 *
 * @param bfdMs 0 for no BFD
 * @param overwrite whether the flags may change a BGPPeer that exists
 */
record BgpWishes(
        List<Ip> routers,
        @Nullable Long routerAs,
        @Nullable Long nodesAs,
        @Nullable Integer bfdMs,
        List<String> addresses,
        boolean overwrite) {
    static final long USUAL_ROUTER_AS = 64_512;
    static final long USUAL_NODES_AS = 64_513;
}
