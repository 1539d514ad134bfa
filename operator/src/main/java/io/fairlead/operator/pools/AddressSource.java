package io.fairlead.operator.pools;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.request.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a pool comes by addresses of one family. Allocation and the pool's status know only this interface, so
 * another kind is a new class that is named here, and made in {@link Pool#on}.
 */
public sealed interface AddressSource permits RangeSource, PrefixSource, DhcpSource, NodeSource {
    /** How an address that a Service has, or is about to have, stands with its source. */
    sealed interface Tenure {}

    /** It is what the Service asks for. {@code doubt} says why it may not work all the same. */
    record Holds(@Nullable Refusal doubt) implements Tenure {}

    /** It works until the Service has another, which is {@code successor} if the source has one in mind. */
    record Outdated(Optional<Answer.Found> successor) implements Tenure {}

    /** The source has taken it back. */
    record Lapsed() implements Tenure {}

    /** The sentences for an address in the AddressAssigned condition. The worst warning comes first. */
    record Description(String text, List<Refusal> warnings) {}

    /** More free addresses than a long holds count as the most that it does. */
    record Count(long used, long free) {
        static final Count NONE = new Count(0, 0);

        Count plus(Count other) {
            return new Count(used + other.used, free + Math.min(other.free, Long.MAX_VALUE - free));
        }
    }

    /** The sources of a pool with these fixed ranges, in the order that they are tried. */
    static List<AddressSource> all(
            List<AddressRange> ranges, Optional<PrefixSource> prefix, Optional<DhcpSource> dhcp) {
        Stream<RangeSource> fixed = ranges.stream()
                .map(AddressRange::family)
                .distinct()
                .filter(family -> family == Family.IPv4 || prefix.isEmpty())
                .map(RangeSource::new);
        return Stream.of(fixed, prefix.stream(), dhcp.stream())
                .<AddressSource>flatMap(sources -> sources)
                .toList();
    }

    /** The source that answers for an address of the Service's, even if its pool has gone. */
    static AddressSource of(Inquiry inquiry, Ip address) {
        if (DhcpSource.hasLent(inquiry, address)) {
            return DhcpSource.NONE;
        }
        return inquiry.poolOf(address)
                .flatMap(pool -> pool.source(PrefixSource.class))
                .filter(prefix -> prefix.hasSuffixOf(address))
                .map(AddressSource.class::cast)
                .orElseGet(() -> new RangeSource(address.family()));
    }

    Family family();

    /** The field of the pool's spec that sets it up. */
    String field();

    /** Returns a new address for the Service, or the word that one is on its way. It is empty if there is none to give. */
    Optional<Answer.Offer> find(Inquiry inquiry, Pool pool);

    Tenure stillHolds(Inquiry inquiry, Ip address);

    Description describe(Inquiry inquiry, Claim claim);

    Count count(Pool pool, Ledger ledger);

    /** Whether the Service's request is for this kind of source, rather than for an address in a range. */
    default boolean isAskedFor(Inquiry inquiry) {
        return false;
    }

    /** Whether it can be asked for one more address, so that no later pool is looked at. */
    default boolean endsTheSearch(Inquiry inquiry, Pool pool) {
        return false;
    }

    /** Returns why it found nothing, if that tells more than that the {@code tried} pools are full. */
    default Optional<Refusal> whyNone(Inquiry inquiry, Pool pool, List<Pool> tried) {
        return Optional.empty();
    }

    /** Returns what to say meanwhile, if the source itself replaces an address that another machine answers for. */
    default Optional<Refusal> whileReplacing(Ip address, String mac) {
        return Optional.empty();
    }

    /** Returns the other Service for which it keeps a free address. */
    default Optional<String> keptFor(Inquiry inquiry, Pool pool, Ip address) {
        return Optional.empty();
    }

    /** Whether it has this address to give, apart from the pool's ranges. */
    default boolean provides(Ip address) {
        return false;
    }

    /** Whether it no longer gives this address, which still works for a time. */
    default boolean isFading(Ip address) {
        return false;
    }

    /** Returns a warning for the pool's Ready condition. */
    default Optional<String> warning() {
        return Optional.empty();
    }

    /** Returns the word that stands for it in the pool's summary, if it has no entries to show. */
    default Optional<String> label() {
        return Optional.empty();
    }
}
