package io.fairlead.operator.claims;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.addresses.Suffixes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** What has happened since the last {@link #takeChanges}. */
    public static final class Changes {
        public final List<Claim> claims = new ArrayList<>();

        /** The nodes that have delivered a report which they owed. */
        public final Set<String> reported = new HashSet<>();

        /** The holders that a standby has taken over from. */
        public final Set<String> displaced = new HashSet<>();

        /** Whether something that a waiting Service wants may have become possible. */
        public boolean freed;
        /** Whether a routed address has been found on another machine, or no longer is. */
        public boolean strangers;
    }

    private Changes changes = new Changes();
    private long watchedVersion;
    private final Map<Ip, Claim> claims = new HashMap<>();
    /** Claims deleted by someone else. They hold their address until it is certain that no Service has it. */
    private final Set<Ip> vanished = new HashSet<>();
    /** Claims being created, so that workers side by side choose different addresses. */
    private final Map<Ip, Claim> beingCreated = new HashMap<>();

    /** Claims that only keep an address for a Service that has gone. No other method counts them as claims. */
    private final Map<Ip, Claim> reservations = new HashMap<>();

    private final Map<String, List<Use>> usesByService = new HashMap<>();
    private final Index<Ip, Use> uses = new Index<>();
    private final Map<String, ServiceFacts> services = new HashMap<>();
    private Map<Ip, String> nodeByAddress = Map.of();
    private Map<Ip, NonHost> nonHosts = Map.of();
    /** Each released address with its last Service, oldest first. */
    private final LinkedHashMap<Ip, String> released = new LinkedHashMap<>();

    private final Index<String, Ip> byService = new Index<>();
    private final Index<String, Ip> bySharingKey = new Index<>();
    private final Index<String, Ip> byHolder = new Index<>();
    private final Index<String, Ip> owedBy = new Index<>();
    private final Index<String, Ip> releasedBy = new Index<>();
    private final Index<Ip, Ip> bySuffix = new Index<>();
    private final Index<Ip, String> inStatusOf = new Index<>();
    private final TreeSet<Ip> taken = new TreeSet<>();
    private final TreeSet<Ip> withStrangers = new TreeSet<>();
    private final AddressSet takenOrReleased = new AddressSet();

    public synchronized Changes takeChanges() {
        Changes past = changes;
        changes = new Changes();
        return past;
    }

    public synchronized void observe(Claim claim) {
        Claim known = claims.get(claim.address());
        if (versionOf(claim.address()) >= claim.version()) {
            return;
        }
        if (claim.reserved()) {
            reservations.put(claim.address(), claim);
            release(known == null ? claim : known);
            changes.freed = true;
            return;
        }
        reservations.remove(claim.address());
        vanished.remove(claim.address());
        claims.put(claim.address(), claim);
        if (known != null) {
            index(known, false);
        }
        index(claim, true);
        recount(claim.address());
        note(known, claim);
    }

    /** For a claim that came by the watch, and not as the answer to a request. */
    public synchronized void observeWatched(Claim claim) {
        watchedVersion = Math.max(watchedVersion, claim.version());
        observe(claim);
    }

    private void note(@Nullable Claim before, Claim after) {
        changes.claims.add(after);
        changes.freed |= before == null
                ? after.spec().services().getFirst().sharingKey() != null
                : !before.spec().services().equals(after.spec().services());
        Placement placement = after.spec().placement();
        String holder = placement.holder();
        if (holder != null
                && !holder.equals(placement.announcers(after.status()).holder())) {
            changes.displaced.add(holder);
        }
        String reporter = placement.reporter();
        if (before != null
                && before.awaitsReport()
                && !after.awaitsReport()
                && reporter != null
                && reporter.equals(before.spec().placement().reporter())) {
            changes.reported.add(reporter);
        }
    }

    public synchronized void observeDeleted(Ip address, long version) {
        if (versionOf(address) <= version && reservations.remove(address) != null) {
            changes.freed = true;
            recount(address);
        }
        Claim known = claims.get(address);
        if (known != null && known.version() <= version && vanished.add(address)) {
            changes.claims.add(known);
        }
    }

    /** The version that {@link #observeDeleted} and {@link #forget} compare with, even for a vanished claim. */
    public synchronized long versionOf(Ip address) {
        Claim known = claims.getOrDefault(address, reservations.get(address));
        return known == null ? Claim.UNSTORED : known.version();
    }

    public synchronized void forget(Ip address, long version) {
        Claim known = claims.get(address);
        if (known != null && known.version() == version) {
            release(known);
        }
    }

    private void release(Claim known) {
        Ip address = known.address();
        if (claims.remove(address) != null) {
            index(known, false);
        }
        vanished.remove(address);
        unrelease(address);
        String lastUser = known.blockedBy().isPresent()
                ? ""
                : known.spec().services().getFirst().key();
        released.put(address, lastUser);
        releasedBy.set(lastUser, address, true);
        recount(address);
        if (released.size() > MAX_REMEMBERED_RELEASES) {
            Ip oldest = released.firstEntry().getKey();
            unrelease(oldest);
            recount(oldest);
        }
        changes.claims.add(known);
    }

    public synchronized void setAside(Claim claim) {
        if (!claims.containsKey(claim.address())) {
            beingCreated.put(claim.address(), claim);
            recount(claim.address());
        }
    }

    public synchronized void putBack(Claim claim) {
        if (beingCreated.remove(claim.address(), claim)) {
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

    public synchronized void observeUses(String service, List<Use> current) {
        List<Use> before = requireNonNullElse(
                current.isEmpty() ? usesByService.remove(service) : usesByService.put(service, current), List.of());
        if (before.equals(current)) {
            return;
        }
        before.forEach(use -> uses.set(use.address(), use, false));
        current.forEach(use -> uses.set(use.address(), use, true));
        Stream.concat(before.stream(), current.stream()).forEach(use -> {
            recount(use.address());
            claim(use.address()).ifPresent(changes.claims::add);
            changes.freed |= use.field() != Use.Field.clusterIPs;
        });
    }

    public synchronized void observeNodeAddresses(Map<Ip, String> current) {
        Set<Ip> before = nodeByAddress.keySet();
        nodeByAddress = Map.copyOf(current);
        before.forEach(this::recount);
        current.keySet().forEach(this::recount);
    }

    public synchronized void observeNonHosts(Map<Ip, NonHost> current) {
        Map<Ip, NonHost> before = nonHosts;
        nonHosts = Map.copyOf(current);
        Stream.concat(before.keySet().stream(), current.keySet().stream())
                .filter(address -> !Objects.equals(before.get(address), current.get(address)))
                .forEach(address -> {
                    recount(address);
                    claim(address).ifPresent(changes.claims::add);
                    changes.freed = true;
                });
    }

    private void index(Claim claim, boolean present) {
        if (claim.spec().bgp() != null && claim.blockedBy().isPresent()) {
            changes.strangers |= present ? withStrangers.add(claim.address()) : withStrangers.remove(claim.address());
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
            owedBy.set(reporter, claim.address(), present);
        }
    }

    private void recount(Ip address) {
        if (claims.containsKey(address)) {
            unrelease(address);
        }
        if (claims.containsKey(address)
                || beingCreated.containsKey(address)
                || nodeByAddress.containsKey(address)
                || nonHosts.containsKey(address)
                || !uses.get(address).isEmpty()
                || !inStatusOf.get(address).isEmpty()) {
            taken.add(address);
        } else if (taken.remove(address)) {
            changes.freed = true;
        }
        if (taken.contains(address) || released.containsKey(address) || reservations.containsKey(address)) {
            takenOrReleased.add(address);
        } else {
            takenOrReleased.remove(address);
        }
    }

    private void unrelease(Ip address) {
        String lastUser = released.remove(address);
        if (lastUser != null) {
            releasedBy.set(lastUser, address, false);
        }
    }

    /** A vanished claim comes back unstored and without its report, so that writing it creates it again. */
    public synchronized Optional<Claim> claim(Ip address) {
        return Optional.ofNullable(claims.get(address))
                .map(claim -> vanished.contains(address)
                        ? new Claim(
                                address,
                                Claim.UNSTORED,
                                claim.spec(),
                                null,
                                claim.provisional(),
                                false,
                                claim.history())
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

    public synchronized List<Claim> claimsSharing(String sharingKey) {
        return claimsAt(bySharingKey.get(sharingKey));
    }

    /** Those of the IPv6 addresses that end as this one does, under any prefix. */
    public synchronized List<Claim> claimsEndingLike(Ip address) {
        return claimsAt(bySuffix.get(Suffixes.of(address)));
    }

    public synchronized int addressesHeldBy(String node) {
        int held = byHolder.get(node).size();
        for (Claim coming : beingCreated.values()) {
            held += node.equals(coming.spec().placement().holder()) ? 1 : 0;
        }
        return held;
    }

    /** A report comes by the watch, behind its order, so none is owed until the watch has got as far as that. */
    public synchronized Set<String> nodesOwingReports() {
        return owedBy.keys().stream()
                .filter(node -> owedBy.get(node).stream().anyMatch(address -> versionOf(address) <= watchedVersion))
                .collect(toSet());
    }

    public synchronized Optional<ServiceFacts> service(String key) {
        return Optional.ofNullable(services.get(key));
    }

    public synchronized List<String> servicesShowing(Ip address) {
        return List.copyOf(inStatusOf.get(address));
    }

    public synchronized List<Use> usesOf(Ip address) {
        return List.copyOf(uses.get(address));
    }

    public synchronized List<Use> usesBy(String service) {
        return usesByService.getOrDefault(service, List.of());
    }

    public synchronized Optional<Claim> reservation(Ip address) {
        return Optional.ofNullable(reservations.get(address));
    }

    public synchronized List<Claim> reservations() {
        return List.copyOf(reservations.values());
    }

    public synchronized Optional<String> nodeAt(Ip address) {
        return Optional.ofNullable(nodeByAddress.get(address));
    }

    /** Why the address is not given out, if no host can have it or that is still in doubt. */
    public synchronized Optional<NonHost> nonHost(Ip address) {
        return Optional.ofNullable(nonHosts.get(address));
    }

    public synchronized Set<Ip> nodeAddresses() {
        return nodeByAddress.keySet();
    }

    public synchronized List<Ip> takenIn(AddressRange range) {
        return List.copyOf(taken.subSet(range.first(), true, range.last(), true));
    }

    /** Whether another machine is known to have one of these addresses, which BGP was to advertise. */
    public synchronized boolean hasStrangerIn(AddressRange range) {
        return !withStrangers.subSet(range.first(), true, range.last(), true).isEmpty();
    }

    /** The first address from {@code start} on that is free and has not been used lately. */
    public synchronized Ip firstUnusedFrom(Ip start) {
        return takenOrReleased.firstGapFrom(start);
    }

    /** The free address that was released longest ago. */
    public synchronized Optional<Ip> oldestReleased(Predicate<Ip> wanted) {
        return released.keySet().stream()
                .filter(address -> !taken.contains(address) && wanted.test(address))
                .findFirst();
    }

    public synchronized List<Ip> freeSinceReleasedBy(String service) {
        return releasedBy.get(service).stream()
                .filter(address -> !taken.contains(address))
                .toList();
    }
}
