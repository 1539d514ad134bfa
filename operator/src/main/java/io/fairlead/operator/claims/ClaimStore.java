package io.fairlead.operator.claims;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import java.util.Optional;

/** The API server, as the allocator uses it. A write that loses to another writer returns empty or false. */
public interface ClaimStore {
    Optional<Claim> read(Ip address);

    /** Creates an unstored claim, or replaces the spec of exactly this version. */
    Optional<Claim> write(Claim claim);

    /** Deletes exactly this version. */
    boolean delete(Claim claim);

    Optional<ServiceFacts> readService(String namespace, String name);
}
