package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.pools.DhcpLeaseChoice;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.request.Overlap;
import io.fairlead.operator.request.Refusal;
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
 * @param onNodes what it has of the nodes' own addresses, in place of claims
 */
public record Allocation(
        List<Claim> current,
        List<Overlap.Retiring> retiring,
        List<Ip> inherited,
        List<Ip> leased,
        @Nullable DhcpWish lease,
        @Nullable Finding assigned,
        boolean complete,
        @Nullable NodeList onNodes) {

    /** A Service that goes without some node asks again when a port is freed. */
    static Allocation onNodes(Inquiry inquiry, NodeList list) {
        Finding assigned = new AssignedMessage(inquiry, List.of(), List.of()).of(list);
        boolean complete = list.refusal() == null && list.warnings().isEmpty();
        return new Allocation(List.of(), List.of(), List.of(), List.of(), null, assigned, complete, list);
    }

    /** The same, for a Service that shows the nodes' addresses until it has what it asks for. */
    Allocation keeping(NodeList list) {
        Finding said = assigned == null
                ? null
                : assigned.withMessage(assigned.message() + " Meanwhile it keeps the nodes' addresses.");
        return new Allocation(current, retiring, inherited, leased, lease, said, false, list);
    }
    /**
     * What the families come to together.
     *
     * @param decisive the refusal that makes the condition false
     * @param silent whether there is no news
     * @param tooEarly whether a grant waits for facts that are about to arrive
     */
    record Joined(@Nullable Refusal decisive, boolean silent, boolean tooEarly) {}

    /**
     * @param planned each family as it was planned, before any wait
     * @param strangers the addresses in the status that another load balancer gave
     */
    static Allocation of(
            Inquiry inquiry,
            List<Slot> planned,
            List<Claim> current,
            List<Overlap.Retiring> retiring,
            List<Ip> strangers,
            Joined joined) {
        List<Ip> inherited = strangers.stream()
                .filter(address ->
                        current.stream().noneMatch(claim -> claim.address().family() == address.family()))
                .toList();
        List<Refusal> refusals = planned.stream()
                .flatMap(slot -> Stream.ofNullable(slot.refusal()))
                .toList();
        DhcpLeaseChoice choice = new DhcpLeaseChoice(inquiry);
        Optional<DhcpWish> lease = choice.wishOf(
                planned.stream()
                        .flatMap(slot -> Stream.ofNullable(slot.awaitedPool()))
                        .filter(Pool::hasDhcp)
                        .findFirst(),
                planned.stream()
                        .flatMap(slot -> slot.claims().toList().reversed().stream())
                        .map(Claim::address));
        Optional<String> slipInName = choice.slipInName(lease);
        List<Ip> leased = Stream.concat(current.stream(), retiring.stream().map(Overlap.Retiring::claim))
                .map(Claim::address)
                .filter(address -> inquiry.leases().boundTo(address).isPresent())
                .toList();
        Finding assigned = joined.silent
                ? null
                : new AssignedMessage(inquiry, current, retiring).of(joined.decisive, refusals, slipInName);
        boolean complete = refusals.isEmpty() && !joined.tooEarly && (lease.isEmpty() || slipInName.isEmpty());
        return new Allocation(current, retiring, inherited, leased, lease.orElse(null), assigned, complete, null);
    }

    /** The same with other words, and worth asking about again. */
    Allocation saying(Finding other) {
        return new Allocation(current, retiring, inherited, leased, lease, other, false, onNodes);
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
                        Stream.ofNullable(onNodes).flatMap(NodeList::tags),
                        retiring.stream()
                                .map(old -> StatusTags.retiring(old.claim().address())))
                .flatMap(findings -> findings)
                .toList();
    }

    public List<Ip> addresses() {
        if (onNodes != null) {
            return onNodes.addresses();
        }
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
