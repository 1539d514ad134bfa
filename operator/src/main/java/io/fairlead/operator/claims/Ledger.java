package io.fairlead.operator.claims;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.kube.cache.Revision;
import io.fairlead.kube.cache.WriteThroughCache;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.addresses.Suffixes;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
    private final WriteThroughCache<Ip, Claim> stored = new WriteThroughCache<>();

    /** Those of the stored claims that only keep an address for a Service that has gone. They do not count as claims. */
    private final Set<Ip> reserved = new HashSet<>();

    /** Claims deleted by someone else. They hold their address until it is certain that no Service has it. */
    private final Map<Ip, Claim> vanished = new HashMap<>();

    /** Claims being created, so that workers side by side choose different addresses. */
    private final Map<Ip, Claim> beingCreated = new HashMap<>();

    private final PortLedger ports = new PortLedger();
    private volatile List<NodeHost> hosts = List.of();
    private final ClaimIndex index = new ClaimIndex();
    private final ReleasedAddresses released = new ReleasedAddresses();
    private final Map<String, ServiceFacts> services = new HashMap<>();
    private final Index<Ip, String> inStatusOf = new Index<>();
    private final Map<String, List<Use>> usesByService = new HashMap<>();
    private final Index<Ip, Use> uses = new Index<>();
    private Map<Ip, String> nodeByAddress = Map.of();
    private Map<Ip, NonHost> nonHosts = Map.of();
    private final TreeSet<Ip> taken = new TreeSet<>();
    private final AddressSet takenOrReleased = new AddressSet();
    private LedgerChanges changes = new LedgerChanges();
    private long watchedVersion;
    private @Nullable Set<Ip> touched;

    public synchronized LedgerChanges takeChanges() {
        LedgerChanges past = changes;
        changes = new LedgerChanges();
        return past;
    }

    /** Begins to note the addresses about which anything changes, for one reader at a time that does not hold the lock. */
    public synchronized void beginReading() {
        touched = new HashSet<>();
    }

    /** Returns the addresses about which anything has changed since {@link #beginReading}. */
    public synchronized Set<Ip> endReading() {
        Set<Ip> since = requireNonNull(touched);
        touched = null;
        return since;
    }

    public synchronized void observe(Claim claim) {
        Ip address = claim.address();
        Claim known = known(address);
        if (!stored.put(address, new Revision(null, claim.version()), claim)) {
            return;
        }
        if (claim.reserved()) {
            reserved.add(address);
            release(requireNonNullElse(known, claim));
            changes.freed = true;
            return;
        }
        reserved.remove(address);
        vanished.remove(address);
        if (known != null) {
            index.set(known, false);
        }
        index.set(claim, true);
        recount(address);
        changes.noteStored(known, claim);
        changes.strangers |= index.noteCheck(claim) && !index.routed.isEmpty();
    }

    /** For a claim that came by the watch, and not as the answer to a request. */
    public synchronized void observeWatched(Claim claim) {
        watchedVersion = Math.max(watchedVersion, claim.version());
        observe(claim);
    }

    public synchronized void observeDeleted(Ip address, long version) {
        stored.deleted(address, new Revision(null, version)).ifPresent(last -> {
            if (reserved.remove(address)) {
                changes.freed = true;
            } else {
                vanished.put(address, last);
                changes.claims.add(last);
            }
            recount(address);
        });
    }

    /** Returns the address's claim, stored or vanished, as it was last seen. */
    private @Nullable Claim known(Ip address) {
        return stored.get(address).filter(claim -> !claim.reserved()).orElse(vanished.get(address));
    }

    /** The version that {@link #observeDeleted} and {@link #forget} compare with, even for a vanished claim. */
    public synchronized long versionOf(Ip address) {
        Claim gone = vanished.get(address);
        return gone == null ? stored.version(address) : gone.version();
    }

    /** Frees the address, if its claim is still at the version that is known to have been deleted. */
    public synchronized void forget(Ip address, long version) {
        Claim known = known(address);
        if (known != null && known.version() == version) {
            stored.deleted(address, new Revision(null, version));
            release(known);
        }
    }

    private void release(Claim known) {
        index.set(known, false);
        vanished.remove(known.address());
        noteReleased(
                known.address(),
                known.blockedBy().isPresent() ? "" : known.firstOwner().key());
        changes.claims.add(known);
    }

    private void noteReleased(Ip address, String lastService) {
        released.add(address, lastService).ifPresent(forgotten -> {
            index.withStrangers.remove(forgotten);
            recount(forgotten);
        });
        recount(address);
    }

    /** Takes an address that an earlier operator found on another machine. A claim that has been checked since knows better. */
    public synchronized void recallStranger(Ip address) {
        index.withStrangers.add(address);
        stored.get(address).ifPresentOrElse(index::noteCheck, () -> noteReleased(address, ""));
    }

    public synchronized void setAside(Claim claim) {
        if (known(claim.address()) == null) {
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
            changes.onNodes |= nodeByAddress.containsKey(use.address());
        });
    }

    /** Takes any Service, since a NodePort too is a port on the nodes. */
    public synchronized void observePorts(
            String service, String uid, @Nullable NodeGrant grant, List<String> nodePorts) {
        ports.observe(service, uid, grant, nodePorts, changes);
    }

    public synchronized void forgetPorts(String service) {
        ports.forget(service, changes);
    }

    /** Keeps the ports that the Service is about to get from all others. Null says that it gets none. */
    public synchronized void setPortsAside(String service, String uid, @Nullable NodeGrant grant) {
        ports.decided(service, uid, grant, changes);
    }

    public PortLedger ports() {
        return ports;
    }

    public synchronized void observeHosts(List<NodeHost> current) {
        if (!current.equals(hosts)) {
            hosts = current;
            changes.onNodes = true;
        }
    }

    /** Every node in the order of the names, while a pool has nodeAddresses or a Service still shows them. */
    public List<NodeHost> hosts() {
        return hosts;
    }

    public synchronized void observeNodeAddresses(Map<Ip, String> current) {
        Map<Ip, String> before = nodeByAddress;
        if (!current.equals(before)) {
            nodeByAddress = Map.copyOf(current);
            recountChanged(before, current);
        }
    }

    public synchronized void observeNonHosts(Map<Ip, NonHost> current) {
        Map<Ip, NonHost> before = nonHosts;
        nonHosts = Map.copyOf(current);
        recountChanged(before, current);
    }

    private void recountChanged(Map<Ip, ?> before, Map<Ip, ?> current) {
        Stream.concat(before.keySet().stream(), current.keySet().stream())
                .filter(address -> !Objects.equals(before.get(address), current.get(address)))
                .forEach(address -> {
                    recount(address);
                    claim(address).ifPresent(changes.claims::add);
                    changes.freed = true;
                });
    }

    private void recount(Ip address) {
        if (touched != null) {
            touched.add(address);
        }
        boolean claimed = known(address) != null;
        if (claimed) {
            released.remove(address);
        }
        if (claimed
                || beingCreated.containsKey(address)
                || nodeByAddress.containsKey(address)
                || nonHosts.containsKey(address)
                || !uses.get(address).isEmpty()
                || !inStatusOf.get(address).isEmpty()) {
            taken.add(address);
        } else if (taken.remove(address)) {
            changes.freed = true;
        }
        if (taken.contains(address) || released.oldestFirst().contains(address) || reserved.contains(address)) {
            takenOrReleased.add(address);
        } else {
            takenOrReleased.remove(address);
        }
    }

    /** A vanished claim comes back unstored and without its report, so that writing it creates it again. */
    public synchronized Optional<Claim> claim(Ip address) {
        return Optional.ofNullable(known(address))
                .map(claim ->
                        vanished.containsKey(address) ? new Claim(address, Claim.UNSTORED, claim.spec(), null) : claim);
    }

    private List<Claim> claimsAt(Collection<Ip> addresses) {
        return addresses.stream().flatMap(address -> claim(address).stream()).toList();
    }

    public synchronized List<Claim> claims() {
        return claimsAt(Stream.concat(stored.keys().stream(), vanished.keySet().stream())
                .toList());
    }

    public synchronized List<Claim> claimsOf(String service) {
        return claimsAt(index.byService.get(service));
    }

    public synchronized List<Claim> claimsSharing(String sharingKey) {
        return claimsAt(index.bySharingKey.get(sharingKey));
    }

    /** Those of the IPv6 addresses that end as this one does, under any prefix. */
    public synchronized List<Claim> claimsEndingLike(Ip address) {
        return claimsAt(index.bySuffix.get(Suffixes.of(address)));
    }

    public synchronized int addressesHeldBy(String node) {
        int held = index.byHolder.get(node).size();
        for (Claim coming : beingCreated.values()) {
            held += node.equals(coming.spec().placement().holder()) ? 1 : 0;
        }
        return held;
    }

    /** A report comes by the watch, behind its order, so none is owed until the watch has got as far as that. */
    public synchronized Set<String> nodesOwingReports() {
        return index.byNodeOwingReport.keys().stream()
                .filter(node -> index.byNodeOwingReport.get(node).stream()
                        .anyMatch(address -> versionOf(address) <= watchedVersion))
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
        return stored.get(address).filter(Claim::reserved);
    }

    public synchronized List<Claim> reservations() {
        return reserved.stream()
                .flatMap(address -> stored.get(address).stream())
                .toList();
    }

    public synchronized Optional<String> nodeAt(Ip address) {
        return Optional.ofNullable(nodeByAddress.get(address));
    }

    /** Why the address is not given out, if no host can have it or that is still in doubt. */
    public synchronized Optional<NonHost> nonHost(Ip address) {
        return Optional.ofNullable(nonHosts.get(address));
    }

    public Optional<NonHost> certainNonHost(Ip address) {
        return nonHost(address).filter(NonHost::certain);
    }

    public synchronized Set<Ip> nodeAddresses() {
        return nodeByAddress.keySet();
    }

    public synchronized List<Ip> takenIn(AddressRange range) {
        return List.copyOf(taken.subSet(range.first(), true, range.last(), true));
    }

    /** The addresses that other machines are known to have, in order. */
    public synchronized List<Ip> strangers() {
        return List.copyOf(index.withStrangers);
    }

    /** Whether another machine is known to have one of these addresses. */
    public synchronized boolean hasStrangerIn(AddressRange range) {
        return !index.withStrangers
                .subSet(range.first(), true, range.last(), true)
                .isEmpty();
    }

    /** The first address from {@code start} on that is free and has not been used lately. */
    public synchronized Ip firstUnusedFrom(Ip start) {
        return takenOrReleased.firstGapFrom(start);
    }

    /** The free address that was released longest ago. */
    public synchronized Optional<Ip> oldestReleased(Predicate<Ip> wanted) {
        return released.oldestFirst().stream()
                .filter(address -> !taken.contains(address) && wanted.test(address))
                .findFirst();
    }

    public synchronized List<Ip> freeSinceReleasedBy(String service) {
        return released.of(service).stream()
                .filter(address -> !taken.contains(address))
                .toList();
    }
}
