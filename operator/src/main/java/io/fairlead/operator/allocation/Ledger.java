package io.fairlead.operator.allocation;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cache of claims, and of everything else that makes an address unavailable. It may lag behind the API server:
 * a stale entry costs a retry, never a wrong grant.
 */
public final class Ledger {
    private static final int MAX_REMEMBERED_RELEASES = 4096;

    /** Called with the ledger locked, so it must not block. */
    public interface Listener {
        void claimChanged(Claim claim);

        /** Something that a waiting Service wants may have become possible. */
        void addressFreed();
    }

    private final Listener listener;
    private final Map<Ip, Claim> claims = new HashMap<>();
    /** Claims deleted by someone else. They hold their address until it is certain that no Service has it. */
    private final Set<Ip> vanished = new HashSet<>();
    /** Claims being created, so that workers side by side choose different addresses. */
    private final Map<Ip, Claim> reserved = new HashMap<>();

    private final Map<String, ServiceFacts> services = new HashMap<>();
    private Map<Ip, String> nodeByAddress = Map.of();
    /** Each released address with its last Service, oldest first. */
    private final LinkedHashMap<Ip, String> released = new LinkedHashMap<>();

    private final Index<String, Ip> byService = new Index<>();
    private final Index<String, Ip> bySharingKey = new Index<>();
    private final Index<String, Ip> byHolder = new Index<>();
    private final Index<String, Ip> releasedBy = new Index<>();
    private final Index<Ip, String> inStatusOf = new Index<>();
    private final TreeSet<Ip> taken = new TreeSet<>();
    private final AddressSet takenOrReleased = new AddressSet();

    public Ledger(Listener listener) {
        this.listener = listener;
    }

    public synchronized void observe(Claim claim) {
        Claim known = claims.get(claim.address());
        if (known != null && known.version() >= claim.version()) {
            return;
        }
        vanished.remove(claim.address());
        claims.put(claim.address(), claim);
        if (known != null) {
            index(known, false);
        }
        index(claim, true);
        recount(claim.address());
        listener.claimChanged(claim);
        if (known == null || !known.spec().services().equals(claim.spec().services())) {
            if (claim.spec().services().getFirst().sharingKey() != null || known != null) {
                listener.addressFreed();
            }
        }
    }

    public synchronized void observeDeleted(Ip address, long version) {
        Claim known = claims.get(address);
        if (known != null && known.version() <= version && vanished.add(address)) {
            listener.claimChanged(known);
        }
    }

    /** The version that {@link #observeDeleted} and {@link #forget} compare with, even for a vanished claim. */
    synchronized long versionOf(Ip address) {
        Claim known = claims.get(address);
        return known == null ? Claim.UNSTORED : known.version();
    }

    synchronized void forget(Ip address, long version) {
        Claim known = claims.get(address);
        if (known == null || known.version() != version) {
            return;
        }
        claims.remove(address);
        vanished.remove(address);
        index(known, false);
        String owner = known.blockedBy().isPresent()
                ? ""
                : known.spec().services().getFirst().key();
        released.put(address, owner);
        releasedBy.set(owner, address, true);
        recount(address);
        if (released.size() > MAX_REMEMBERED_RELEASES) {
            Ip oldest = released.firstEntry().getKey();
            unrelease(oldest);
            recount(oldest);
        }
        listener.claimChanged(known);
    }

    synchronized void reserve(Claim claim) {
        if (!claims.containsKey(claim.address())) {
            reserved.put(claim.address(), claim);
            recount(claim.address());
        }
    }

    synchronized void unreserve(Claim claim) {
        if (reserved.remove(claim.address(), claim)) {
            recount(claim.address());
        }
    }

    public synchronized void observeService(String key, @Nullable ServiceFacts facts) {
        ServiceFacts known = facts == null ? services.remove(key) : services.put(key, facts);
        List<Ip> before = known == null ? List.of() : known.addresses();
        List<Ip> after = facts == null ? List.of() : facts.addresses();
        Stream.concat(before.stream(), after.stream()).forEach(address -> {
            inStatusOf.set(address, key, after.contains(address));
            recount(address);
        });
    }

    public synchronized void observeNodeAddresses(Map<Ip, String> current) {
        Set<Ip> before = nodeByAddress.keySet();
        nodeByAddress = Map.copyOf(current);
        before.forEach(this::recount);
        current.keySet().forEach(this::recount);
    }

    private void index(Claim claim, boolean present) {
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
    }

    private void recount(Ip address) {
        if (claims.containsKey(address)) {
            unrelease(address);
        }
        if (claims.containsKey(address)
                || reserved.containsKey(address)
                || nodeByAddress.containsKey(address)
                || !inStatusOf.get(address).isEmpty()) {
            taken.add(address);
        } else if (taken.remove(address)) {
            listener.addressFreed();
        }
        if (taken.contains(address) || released.containsKey(address)) {
            takenOrReleased.add(address);
        } else {
            takenOrReleased.remove(address);
        }
    }

    private void unrelease(Ip address) {
        String owner = released.remove(address);
        if (owner != null) {
            releasedBy.set(owner, address, false);
        }
    }

    /** A vanished claim comes back unstored and without its report, so that writing it creates it again. */
    public synchronized Optional<Claim> claim(Ip address) {
        return Optional.ofNullable(claims.get(address))
                .map(claim -> vanished.contains(address)
                        ? new Claim(address, Claim.UNSTORED, claim.spec(), null, claim.provisional())
                        : claim);
    }

    private List<Claim> claimsAt(Collection<Ip> addresses) {
        return addresses.stream().flatMap(address -> claim(address).stream()).toList();
    }

    public synchronized List<Claim> claims() {
        return claimsAt(claims.keySet());
    }

    public synchronized List<Claim> claimsOf(String service) {
        return claimsAt(byService.get(service));
    }

    synchronized List<Claim> claimsSharing(String sharingKey) {
        return claimsAt(bySharingKey.get(sharingKey));
    }

    public synchronized int addressesHeldBy(String node) {
        long coming = reserved.values().stream()
                .filter(claim -> node.equals(claim.spec().placement().holder()))
                .count();
        return byHolder.get(node).size() + (int) coming;
    }

    public synchronized Optional<ServiceFacts> service(String key) {
        return Optional.ofNullable(services.get(key));
    }

    synchronized List<String> servicesShowing(Ip address) {
        return List.copyOf(inStatusOf.get(address));
    }

    synchronized Optional<String> nodeAt(Ip address) {
        return Optional.ofNullable(nodeByAddress.get(address));
    }

    synchronized Set<Ip> nodeAddresses() {
        return nodeByAddress.keySet();
    }

    synchronized List<Ip> takenIn(AddressRange range) {
        return List.copyOf(taken.subSet(range.first(), true, range.last(), true));
    }

    /** The first address from {@code start} on that is free and has not been used lately. */
    synchronized Ip firstUnusedFrom(Ip start) {
        return takenOrReleased.firstGapFrom(start);
    }

    /** The free address that was released longest ago. */
    synchronized Optional<Ip> oldestReleased(Predicate<Ip> wanted) {
        return released.keySet().stream()
                .filter(address -> !taken.contains(address) && wanted.test(address))
                .findFirst();
    }

    synchronized List<Ip> freeSinceReleasedBy(String service) {
        return releasedBy.get(service).stream()
                .filter(address -> !taken.contains(address))
                .toList();
    }
}
