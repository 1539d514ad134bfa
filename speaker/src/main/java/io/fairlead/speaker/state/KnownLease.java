package io.fairlead.speaker.state;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import org.jspecify.annotations.Nullable;

/**
 * What a speaker keeps of a DHCPLease.
 *
 * @param version null while the lease is known only from the state file
 */
public record KnownLease(
        String uid,
        DhcpLeaseSpec spec,
        @Nullable DhcpLeaseStatus status,
        @Nullable String version) {}
