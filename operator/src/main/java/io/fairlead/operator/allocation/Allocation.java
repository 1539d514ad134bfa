package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.conditions.StatusTags;
import io.fairlead.operator.dhcp.DhcpWish;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Service's status is to say.
 *
 * @param current the claims of its addresses, one for each family
 * @param retiring the addresses that those have replaced, and that work for a while yet
 * @param inherited addresses from another load balancer that stay until Fairlead has one to give
 * @param leased those of its addresses that a DHCP server may take back
 * @param lease the DHCP lease that it has or waits for
 * @param assigned null while there is no news, as during a conflict check
 * @param complete false if it is worth asking again when an address is freed
 */
public record Allocation(
        List<Claim> current,
        List<Overlap.Retiring> retiring,
        List<Ip> inherited,
        List<Ip> leased,
        @Nullable DhcpWish lease,
        @Nullable Finding assigned,
        boolean complete) {
    /** The same with other words, and worth asking about again. */
    Allocation saying(Finding other) {
        return new Allocation(current, retiring, inherited, leased, lease, other, false);
    }

    /** Those of all its addresses. Whoever reads only the status' first address gets a current one. */
    public List<Claim> claims() {
        return Stream.concat(current.stream(), retiring.stream().map(Overlap.Retiring::claim))
                .toList();
    }

    /** The condition, and a tag for each address that Fairlead gave, which outlives a claim deleted by hand. */
    public List<Finding> findings() {
        return Stream.of(
                        Stream.ofNullable(assigned),
                        claims().stream().map(claim -> StatusTags.assigned(claim.address())),
                        leased.stream().map(StatusTags::leased),
                        retiring.stream()
                                .map(old -> StatusTags.retiring(old.claim().address())))
                .flatMap(findings -> findings)
                .toList();
    }

    public List<Ip> addresses() {
        return Stream.concat(claims().stream().map(Claim::address), inherited.stream())
                .toList();
    }

    /** The time until the first overlap ends. */
    public Optional<Duration> lasts() {
        return retiring.stream()
                .map(Overlap.Retiring::left)
                .filter(Duration::isPositive)
                .min(Comparator.naturalOrder());
    }
}
