package io.fairlead.operator.claims;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Suffixes;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Finds the addresses of claims by what the claims say. */
final class ClaimIndex {
    final Index<String, Ip> byService = new Index<>();
    final Index<String, Ip> bySharingKey = new Index<>();
    final Index<String, Ip> byHolder = new Index<>();
    final Index<String, Ip> byNodeOwingReport = new Index<>();
    final Index<Ip, Ip> bySuffix = new Index<>();
    final Set<Ip> routed = new HashSet<>();

    /** The addresses that were found on other machines. Each outlasts its claim, which goes when its Service moves on. */
    final NavigableSet<Ip> withStrangers = new TreeSet<>();

    /** Returns whether the claim's check changes which addresses other machines are known to have. */
    boolean noteCheck(Claim claim) {
        if (claim.blockedBy().isPresent()) {
            return withStrangers.add(claim.address());
        }
        return (claim.status() != null || !claim.spec().conflictCheck()) && withStrangers.remove(claim.address());
    }

    void set(Claim claim, boolean present) {
        if (present && claim.spec().bgp() != null) {
            routed.add(claim.address());
        } else {
            routed.remove(claim.address());
        }
        if (claim.address().family() == Family.IPv6) {
            bySuffix.set(Suffixes.of(claim.address()), claim.address(), present);
        }
        for (ClaimMember member : claim.spec().services()) {
            byService.set(member.key(), claim.address(), present);
            if (member.sharingKey() != null) {
                bySharingKey.set(member.sharingKey(), claim.address(), present);
            }
        }
        String holder = claim.spec().placement().holder();
        if (holder != null) {
            byHolder.set(holder, claim.address(), present);
        }
        String reporter = claim.spec().placement().reporter();
        if (reporter != null && claim.awaitsReport()) {
            byNodeOwingReport.set(reporter, claim.address(), present);
        }
    }
}
