package io.fairlead.operator.pools;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Suffixes;
import io.fairlead.model.text.Text;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.request.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pool's ipv6Suffixes. Within the LAN's current prefix they are ranges like any other, and when that changes, each
 * Service keeps its suffix. It serves the pool's fixed IPv6 ranges too, since those may overlap with its own.
 *
 * @param offered the suffixes without what lies below the typed address of a CIDR
 */
public record PrefixSource(List<AddressRange> suffixes, List<AddressRange> offered, Prefixes prefixes)
        implements AddressSource {
    private static final RangeSource RANGES = new RangeSource(Family.IPv6);
    private static final String NO_PREFIX =
            "No node has a global IPv6 prefix to put the suffixes in. Check that the router advertises one, and that the nodes accept it: a node that forwards needs accept_ra=2.";

    static Optional<PrefixSource> parse(PoolSpec spec) {
        List<String> entries = spec.ipv6Suffixes();
        return entries.isEmpty()
                ? Optional.empty()
                : Optional.of(new PrefixSource(
                        Pool.merged(List.of(), entries.stream().map(PrefixSource::parseEntry)),
                        entries.stream().map(AddressRange::parseFromTyped).toList(),
                        Prefixes.NONE));
    }

    private static AddressRange parseEntry(String entry) {
        AddressRange range = AddressRange.parse(entry);
        if (!Suffixes.isSuffix(range.last()) || range.first().value().signum() == 0) {
            throw new IllegalArgumentException(Text.quote(entry)
                    + " is no suffix. Give only the last four groups, from ::1 up, as in ::100-::1ff");
        }
        return range;
    }

    /** Returns a requested suffix, such as ::150, within the current prefix of a pool that has it, and any other address as it is. */
    static Ip resolve(Ip asked, @Nullable String preferredPool, Pools pools) {
        return pools.usable()
                .filter(_ -> Suffixes.isSuffix(asked))
                .sorted(Comparator.comparing(pool -> !pool.name().equals(preferredPool)))
                .flatMap(pool -> pool.source(PrefixSource.class).flatMap(each -> each.currentFormOf(asked)).stream())
                .findFirst()
                .orElse(asked);
    }

    /** Returns why a requested address is still a bare suffix, if it is. */
    public static Optional<Refusal> whyUnresolved(Ip asked, Pools pools) {
        if (!Suffixes.isSuffix(asked)) {
            return Optional.empty();
        }
        String outside = asked + " is among no valid pool's ipv6Suffixes. Add it to them, or ask for another address.";
        return pools.usable()
                .filter(pool -> pool.source(PrefixSource.class).stream().anyMatch(each -> each.hasSuffixOf(asked)))
                .findFirst()
                .map(PrefixSource::noPrefix)
                .or(() -> Optional.of(new Refusal(Reason.AddressOutsidePools, outside)));
    }

    private static Refusal noPrefix(Pool pool) {
        return new Refusal(Reason.NoIpv6Prefix, "Pool %s has no IPv6 address. %s".formatted(pool.name(), NO_PREFIX));
    }

    boolean hasSuffixOf(Ip address) {
        return suffixes.stream().anyMatch(range -> range.contains(Suffixes.of(address)));
    }

    private Optional<Ip> currentFormOf(Ip address) {
        return Optional.ofNullable(prefixes.current())
                .filter(_ -> hasSuffixOf(address))
                .map(prefix -> Suffixes.within(prefix, address));
    }

    @Override
    public Family family() {
        return Family.IPv6;
    }

    @Override
    public String field() {
        return "ipv6Suffixes";
    }

    @Override
    public Optional<Answer.Offer> find(Inquiry inquiry, Pool pool) {
        return RANGES.find(inquiry, pool);
    }

    /** An address that was not asked for by name is outdated once its pool has moved on to another prefix. */
    @Override
    public Tenure stillHolds(Inquiry inquiry, Ip address) {
        Pool pool = inquiry.poolOf(address).orElse(null);
        Optional<Ip> successor = currentFormOf(address);
        boolean movedOn = successor.isPresent()
                && inquiry.request().addressOf(Family.IPv6).isEmpty()
                && inquiry.pools().withInRange(address).isEmpty();
        return movedOn && pool != null && pool.fault() == null
                ? new Outdated(successor
                        .filter(next -> inquiry.occupant(next, pool).isEmpty())
                        .map(next -> new Answer.Found(next, pool)))
                : RANGES.stillHolds(inquiry, address);
    }

    @Override
    public Description describe(Inquiry inquiry, Claim claim) {
        return prefixes.current() == null
                        && inquiry.pools().covering(claim.address()).isEmpty()
                ? new Description(
                        "Assigned %s, whose prefix is gone. It keeps that until a new prefix comes. %s"
                                .formatted(claim.address(), NO_PREFIX),
                        List.of())
                : RANGES.describe(inquiry, claim);
    }

    @Override
    public Count count(Pool pool, Ledger ledger) {
        return RANGES.count(pool, ledger);
    }

    @Override
    public Optional<Refusal> whyNone(Inquiry inquiry, Pool pool, List<Pool> tried) {
        return tried.stream().allMatch(each -> each.rangesOf(Family.IPv6).isEmpty())
                ? Optional.of(noPrefix(pool))
                : Optional.empty();
    }

    /** After a change of prefix, each suffix waits for the Services that had it. */
    @Override
    public Optional<String> keptFor(Inquiry inquiry, Pool pool, Ip address) {
        return hasSuffixOf(address)
                ? inquiry.ledger().claimsEndingLike(address).stream()
                        .filter(claim -> !claim.address().equals(address)
                                && claim.spec().pool().equals(pool.name())
                                && claim.member(inquiry.member().uid()).isEmpty())
                        .map(claim -> claim.firstOwner().key())
                        .findFirst()
                : Optional.empty();
    }

    /** Whether the address is under a prefix that has been replaced, and that some node still holds. */
    @Override
    public boolean isFading(Ip address) {
        return hasSuffixOf(address)
                && prefixes.held().stream()
                        .anyMatch(prefix -> prefix.contains(address) && !prefix.equals(prefixes.current()));
    }

    @Override
    public Optional<String> warning() {
        return Optional.of(NO_PREFIX).filter(_ -> prefixes.current() == null);
    }
}
