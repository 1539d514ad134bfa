package io.fairlead.operator.dhcp.facts;

import io.fairlead.model.addresses.Ip;
import org.jspecify.annotations.Nullable;

/**
 * The lease that a Service wants, by the last decision on it. Services that share one all name it.
 *
 * @param lease its key, whether or not it exists yet
 * @param identity what its MAC derives from
 * @param hostname as typed, which may not do
 * @param address the one that it asks for by name
 */
public record DhcpWish(
        String service,
        String lease,
        String identity,
        String pool,
        @Nullable String sharingKey,
        @Nullable String hostname,
        @Nullable Ip address) {}
