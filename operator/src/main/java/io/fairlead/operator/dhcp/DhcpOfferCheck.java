package io.fairlead.operator.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseSpec.Answer;
import io.fairlead.api.v1beta1.DhcpLeaseSpec.Verdict;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.Pool;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a lease may have the address that a server offers. */
record DhcpOfferCheck(DhcpLeaseFacts lease, Ledger ledger, ClusterView view) {
    private static final int MOST_SKIPPED = 256;

    /** @param claim that of the lease's last address */
    @Nullable
    Verdict verdict(Optional<Claim> claim) {
        Optional<String> stranger = claim.flatMap(Claim::blockedBy);
        if (lease.bound().isPresent() && stranger.isPresent()) {
            return refuse(
                    lease.bound().get(),
                    Answer.Decline,
                    "another machine (%s) answers for it. Give that machine a reservation, or move it out of the server's range."
                            .formatted(stranger.get()));
        }
        Ip offer = lease.offer();
        // Until the old address' claim has gone, the lease must go on naming it, or speakers would announce it again.
        if (offer == null
                || claim.filter(old -> !old.address().equals(offer) || stranger.isPresent())
                        .isPresent()) {
            return lease.spec().verdict();
        }
        return objection(offer, claim.isPresent()).orElse(new Verdict(offer.toString(), Answer.Take, null, null));
    }

    private Optional<Verdict> objection(Ip offer, boolean claimedAlready) {
        Optional<String> node = ledger.nodeAt(offer);
        if (node.isPresent()) {
            // Declining it could make the server take it from the node.
            return Optional.of(refuse(
                    offer,
                    Answer.Pass,
                    "that is node %s's own address. Reserve it for the node, or take it out of the server's range."
                            .formatted(node.get())));
        }
        if (offer.family() != Family.IPv4
                || Pool.isUnroutable(offer)
                || ledger.certainNonHost(offer).isPresent()) {
            return Optional.of(
                    refuse(offer, Answer.Pass, "no machine can have that address. Check the server's range."));
        }
        if (view.pools()
                .named(lease.owner().pool())
                .filter(pool -> pool.skips(offer))
                .isPresent()) {
            return Optional.of(refuse(
                    offer, Answer.Decline, "the pool has avoidBuggyIPs. Take the address out of the server's range."));
        }
        Optional<String> user = claimedAlready ? Optional.empty() : user(offer);
        return view.pools()
                .withInRange(offer)
                .map(pool -> "that lies in the fixed range of pool %s. Keep that range and the server's apart."
                        .formatted(pool.name()))
                .or(() -> user.map(use -> use + ". Take the address out of the server's range, or move that Service."))
                .map(why -> refuse(offer, Answer.Decline, why));
    }

    private Optional<String> user(Ip offer) {
        return Stream.of(
                        ledger.claim(offer).stream()
                                .map(claim -> claim.firstOwner().key()),
                        ledger.servicesShowing(offer).stream()
                                .filter(service -> !service.equals(lease.owner().service())),
                        view.pools().leases().boundTo(offer).stream()
                                .map(other -> other.owner().service()))
                .flatMap(services -> services)
                .findFirst()
                .map("Service %s has it"::formatted)
                .or(() -> ledger.usesOf(offer).stream().findFirst().map(Use::describe));
    }

    /** A server offers one client the same address again and again, unless it is asked for another. */
    private Verdict refuse(Ip offer, Answer answer, String why) {
        String instead = Stream.iterate(after(offer), this::after)
                .limit(MOST_SKIPPED)
                .filter(next -> ledger.nodeAt(next).isEmpty()
                        && view.pools().withInRange(next).isEmpty()
                        && user(next).isEmpty())
                .findFirst()
                .filter(next -> next.value().bitLength() <= Family.IPv4.bits())
                .map(Ip::toString)
                .orElse(null);
        return new Verdict(
                offer.toString(), answer, instead, "The DHCP server offered %s, but %s".formatted(offer, why));
    }

    /** The next address, or the first beyond the fixed range that this one is in. */
    private Ip after(Ip address) {
        return view.pools()
                .usable()
                .flatMap(pool -> pool.ranges().stream())
                .filter(range -> range.contains(address))
                .findFirst()
                .map(AddressRange::last)
                .orElse(address)
                .plus(1);
    }
}
