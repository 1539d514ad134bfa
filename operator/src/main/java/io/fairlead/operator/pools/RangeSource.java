package io.fairlead.operator.pools;

import io.fairlead.api.Names;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A pool's ranges of one family, which are Fairlead's own to give. */
public record RangeSource(Family family) implements AddressSource {
    @Override
    public String field() {
        return "addresses";
    }

    @Override
    public Optional<Answer.Offer> find(Inquiry inquiry, Pool pool) {
        return findFrom(0, inquiry, pool, _ -> true);
    }

    /** Returns an address that nobody has had lately, or else the one that was released longest ago and is worth a try. */
    public Optional<Answer.Offer> findFrom(int eighthsIn, Inquiry inquiry, Pool pool, Predicate<Ip> worthATry) {
        return unused(eighthsIn, inquiry, pool)
                .or(() -> eighthsIn == 0 ? Optional.empty() : unused(0, inquiry, pool))
                .or(() -> inquiry.ledger()
                        .oldestReleased(address -> mayOffer(address, inquiry, pool)
                                && inquiry.reservation(address).isEmpty()
                                && worthATry.test(address)))
                .map(address -> new Answer.Found(address, pool));
    }

    /** Returns a free address that this Service was the last to have. */
    public Optional<Answer.Offer> findFormer(Inquiry inquiry, Pool pool) {
        return inquiry.ledger().freeSinceReleasedBy(inquiry.member().key()).stream()
                .filter(address -> mayOffer(address, inquiry, pool))
                .findFirst()
                .map(address -> new Answer.Found(address, pool));
    }

    private boolean mayOffer(Ip address, Inquiry inquiry, Pool pool) {
        return address.family() == family
                && pool.offers(address)
                && !pool.skips(address)
                && pool.keptFor(inquiry, address).isEmpty();
    }

    private Optional<Ip> unused(int eighthsIn, Inquiry inquiry, Pool pool) {
        for (AddressRange range : pool.offeredOf(family)) {
            BigInteger offset =
                    range.size().multiply(BigInteger.valueOf(eighthsIn)).shiftRight(3);
            Ip address = inquiry.ledger().firstUnusedFrom(range.first().plus(offset));
            while (range.contains(address)
                    && (!mayOffer(address, inquiry, pool)
                            || inquiry.leases().boundTo(address).isPresent())) {
                address = inquiry.ledger().firstUnusedFrom(address.plus(1));
            }
            if (range.contains(address)) {
                return Optional.of(address);
            }
        }
        return Optional.empty();
    }

    /** An address outlasts its range and its pool, so only a request for another ends it. */
    @Override
    public Tenure stillHolds(Inquiry inquiry, Ip address) {
        return inquiry.request().addressOf(family).orElse(address).equals(address)
                ? new Holds(null)
                : new Outdated(Optional.empty());
    }

    @Override
    public Description describe(Inquiry inquiry, Claim claim) {
        return new Description(assigned(inquiry, claim, "add it to a pool again"), List.of());
    }

    /** Returns the opening sentences for an address of any source. {@code cure} brings it back into a pool. */
    static String assigned(Inquiry inquiry, Claim claim, String cure) {
        Pool pool = inquiry.pools().covering(claim.address()).orElse(null);
        if (pool == null) {
            String move = inquiry.request().addresses().contains(claim.address())
                    ? "change the pin in %s or spec.loadBalancerIP".formatted(Names.ADDRESSES)
                    : "move the Service with the annotation " + Names.POOL;
            return "Assigned %s, which is now outside the pools. It is kept; %s, or %s."
                    .formatted(claim.address(), cure, move);
        }
        String assigned = "Assigned %s from pool %s".formatted(claim.address(), pool.name());
        return claim.isUnchecked()
                ? assigned + ", unchecked: no speaker has looked for another machine that uses it."
                        + (claim.provisional() ? " If one does, the Service will get another address." : "")
                : assigned + ".";
    }

    @Override
    public Count count(Pool pool, Ledger ledger) {
        List<Ip> taken = pool.rangesOf(family).stream()
                .flatMap(range -> ledger.takenIn(range).stream())
                .toList();
        long used = taken.stream()
                .filter(address -> ledger.claim(address).isPresent())
                .count();
        long unavailable = taken.stream()
                .filter(address -> pool.offers(address) && !pool.skips(address))
                .count();
        BigInteger free = pool.capacity(family).subtract(BigInteger.valueOf(unavailable));
        return new Count(used, free.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue());
    }
}
