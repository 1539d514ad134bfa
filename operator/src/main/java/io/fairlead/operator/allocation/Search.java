package io.fairlead.operator.allocation;

import static java.util.function.Predicate.not;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.Answer;
import io.fairlead.operator.pools.Answer.Offer;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.RangeSource;
import io.fairlead.operator.request.Applicant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a new address for one Service in one family.
 *
 * @param namespaceLabels those of the Service's namespace
 */
record Search(Inquiry inquiry, Family family, Map<String, String> namespaceLabels) {
    /** @param siblingPool the pool of the Service's other address, which is tried first */
    Answer find(@Nullable String siblingPool) {
        List<Pool> open = openPools(siblingPool);
        NoAddress why = new NoAddress(inquiry, family, this::admits);
        Optional<Offer> ofTheKindAskedFor = firstOf(open, pool -> find(pool, source -> source.isAskedFor(inquiry)));
        if (ofTheKindAskedFor.isPresent()) {
            return ofTheKindAskedFor.get();
        }
        Ip asked = inquiry.request().addressOf(family).orElse(null);
        if (asked == null) {
            return any(open).map(Answer.class::cast).orElseGet(() -> new Answer.Refused(why.inAnyOf(open)));
        }
        if (open.stream().flatMap(pool -> pool.sourcesOf(family)).anyMatch(source -> source.isAskedFor(inquiry))) {
            return new Answer.Refused(why.inAnyOf(open));
        }
        return why.notThis(asked)
                .<Answer>map(Answer.Refused::new)
                .orElseGet(() ->
                        new Answer.Found(asked, inquiry.pools().covering(asked).orElseThrow()));
    }

    /** Returns an address to share, else one that the Service has had before, else the first that a source has. */
    private Optional<Offer> any(List<Pool> open) {
        List<Pool> pools = open.stream()
                .filter(pool -> pool.sourcesOf(family).anyMatch(source -> source.endsTheSearch(inquiry, pool)))
                .findFirst()
                .map(last -> open.subList(0, open.indexOf(last) + 1))
                .orElse(open);
        return sharedOr(
                firstOf(pools, pool -> new RangeSource(family).findFormer(inquiry, pool))
                        .or(() -> firstOf(pools, pool -> find(pool, _ -> true))),
                pools);
    }

    /** Returns an address for a Service that has found others taken. It jumps about, since a machine's addresses tend to lie side by side. */
    Optional<Answer.Found> findElsewhere(int tries, Conflicts conflicts) {
        int eighths = (2 + tries * 5) % 8;
        List<Pool> pools = openPools(null);
        Optional<Offer> ofItsOwn = firstOf(
                pools, pool -> new RangeSource(family).findFrom(eighths, inquiry, pool, not(conflicts::involves)));
        return sharedOr(ofItsOwn, pools).map(Answer.Found.class::cast);
    }

    private Optional<Offer> find(Pool pool, Predicate<AddressSource> which) {
        return firstOf(pool.sourcesOf(family).filter(which).toList(), source -> source.find(inquiry, pool));
    }

    private static <T> Optional<Offer> firstOf(List<T> places, Function<T, Optional<Offer>> look) {
        return places.stream().flatMap(place -> look.apply(place).stream()).findFirst();
    }

    private boolean admits(Pool pool) {
        Applicant applicant = inquiry.applicant();
        return pool.admits(
                applicant.namespace(), namespaceLabels, applicant.facts().labels());
    }

    private List<Pool> openPools(@Nullable String siblingPool) {
        String named = inquiry.request().pool();
        List<Family> families = inquiry.applicant().families();
        return inquiry.pools()
                .usable()
                .filter(pool -> named == null
                        ? pool.autoAssign() || pool.name().equals(siblingPool)
                        : pool.name().equals(named))
                .filter(pool -> admits(pool) && pool.offers(family))
                .filter(pool -> !pool.isOfNodes() || named != null || (siblingPool == null && !hasAClaim()))
                .sorted(Comparator.comparing((Pool pool) -> !pool.name().equals(siblingPool))
                        .thenComparingLong(Pool::rank)
                        .thenComparing(pool -> !families.stream().allMatch(pool::offers))
                        // An address of its own can fail over, and has every port.
                        .thenComparing(Pool::isOfNodes))
                .toList();
    }

    /** A Service has the nodes' addresses in all of its families or in none. */
    private boolean hasAClaim() {
        return !inquiry.ledger().claimsOf(inquiry.member().key()).isEmpty();
    }

    /** Returns an address with the Service's sharing key, unless its pool ranks below the one that has an address of its own for it. */
    private Optional<Offer> sharedOr(Optional<Offer> ofItsOwn, List<Pool> pools) {
        String sharingKey = inquiry.request().sharingKey();
        if (sharingKey == null) {
            return ofItsOwn;
        }
        List<Claim> sameKey = inquiry.ledger().claimsSharing(sharingKey);
        List<Pool> asGood = ofItsOwn.map(Offer::pool)
                .map(own -> pools.stream()
                        .filter(pool -> pools.indexOf(pool) <= pools.indexOf(own) || pool.rank() <= own.rank())
                        .toList())
                .orElse(pools);
        return firstOf(
                        asGood,
                        pool -> sameKey.stream()
                                .filter(claim -> mayJoin(claim, pool))
                                .findFirst()
                                .map(claim -> new Answer.Found(claim.address(), pool)))
                .or(() -> ofItsOwn);
    }

    private boolean mayJoin(Claim claim, Pool pool) {
        Ip address = claim.address();
        return address.family() == family
                && ((pool.hasInRange(address) && !pool.skips(address)) || pool.provides(address))
                && inquiry.ledger().certainNonHost(address).isEmpty()
                && claim.blockedBy().isEmpty()
                && inquiry.obstacleToJoining(claim, pool).isEmpty();
    }
}
