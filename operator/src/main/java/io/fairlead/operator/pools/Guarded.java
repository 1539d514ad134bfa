package io.fairlead.operator.pools;

import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;

/**
 * Decides what the chart's admission policy keeps out of externalIPs. It reads that from the pools, because the API server
 * runs a policy once for each parameter at every write of a Service, and claims are too many for that.
 */
final class Guarded {
    /** More would exceed the API server's budget for one expression. */
    private static final int MOST_ADDRESSES = 2000;

    private Guarded() {}

    static PoolStatus.Guard by(Pool pool, Pools pools, Ledger ledger) {
        // The first pool stands in for those that have been deleted.
        boolean standsIn = pools.all().stream().limit(1).map(Pool::name).anyMatch(pool.name()::equals);
        return new PoolStatus.Guard(
                pool.offered().stream().map(AddressRange::toString).toList(),
                ledger.claims().stream()
                        .filter(claim -> claim.spec().pool().equals(pool.name())
                                || (standsIn && pools.named(claim.spec().pool()).isEmpty()))
                        .map(Claim::address)
                        .filter(address -> !pool.offers(address))
                        .sorted()
                        .limit(MOST_ADDRESSES)
                        .map(Ip::toString)
                        .toList(),
                ledger.nodeAddresses().stream()
                        .filter(address ->
                                pool.offers(address) && ledger.claim(address).isEmpty())
                        .sorted()
                        .map(Ip::toString)
                        .toList());
    }
}
