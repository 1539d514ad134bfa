package io.fairlead.speaker.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.dhcp.DhcpLeaseReport;
import io.fairlead.speaker.dhcp.DhcpNews;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a speaker knows, from the cluster, its state file and its own reports. Whenever that changes an address's
 * {@link Duty}, the protocols are told. It reads no clock and is not thread-safe.
 *
 * <p>What the file had stands until the API server replaces it, or has listed its kind without it.
 */
public final class NodeState {
    /** A status to write over one version of an object. */
    public record Unwritten<K, S>(K over, S status) {}

    private final String node;
    private final Protocols protocols;

    /** In order, so that a restart shows life in IPv4 if it can: every standby hears a broadcast. */
    private final Map<Ip, KnownClaim> claims = new TreeMap<>();

    private final Map<Ip, ClaimStatus> reports = new HashMap<>();
    private final Map<String, KnownLease> leases = new TreeMap<>();
    private final Map<String, DhcpLeaseReport> leaseReports = new HashMap<>();
    private final Map<String, List<NodeInterface>> partners = new TreeMap<>();
    private final Set<String> partnersFromFile = new HashSet<>();
    private Map<Ip, Boolean> leaseHolds = Map.of();
    private SpeakerSpec orders;
    private SavedState.Witnessed witnessed;
    private Map<String, String> passwords;
    private boolean begun;
    private boolean hasAllClaims;
    private boolean unsaved;

    public NodeState(String node, SavedState saved, Protocols protocols) {
        this.node = node;
        this.protocols = protocols;
        saved.claims().forEach(claim -> claims.put(claim.address(), claim));
        leases.putAll(saved.leases());
        partners.putAll(saved.partners());
        partnersFromFile.addAll(partners.keySet());
        orders = saved.orders();
        witnessed = saved.witnessed();
        passwords = saved.passwordsByPeer();
    }

    // --- Starting

    /** Does what cannot wait for the API server: the standbys' allowance for a restart runs out, and so do leases. */
    public void resume() {
        if (!claims.isEmpty()) {
            protocols.showLife(
                    claims.values().stream().map(KnownClaim::assignment).toList());
        }
        leases.forEach(protocols::setLease);
    }

    /** Takes up the duties. Partners go first, since an answer from a node that is not known would pass for a conflict. */
    public void begin() {
        begun = true;
        unsaved = true;
        partners.forEach((name, interfaces) -> protocols.setPartner(name, NodeInterface.links(interfaces)));
        claims.keySet().forEach(address -> tell(address, Duty.NONE, false));
        protocols.setOrders(orders, hasAllClaims);
    }

    /** The API server has listed the claims and the Speakers. */
    public void claimsListed() {
        List.copyOf(partnersFromFile).forEach(name -> setPartner(name, List.of()));
        claims.values().stream()
                .filter(claim -> claim.version() == null)
                .toList()
                .forEach(claim -> removeClaim(claim.address()));
        hasAllClaims = true;
        if (begun) {
            protocols.setOrders(orders, true);
        }
    }

    public void leasesListed() {
        leases.keySet().stream()
                .filter(name -> requireNonNull(leases.get(name)).version() == null)
                .toList()
                .forEach(this::removeLease);
    }

    // --- News from the cluster

    public void setClaim(KnownClaim claim) {
        Ip address = claim.address();
        KnownClaim last = claims.get(address);
        Duty before = dutyFor(address);
        if (begun && last != null && last.uid() != null && !last.uid().equals(claim.uid())) {
            // A claim that is made anew starts afresh on the LAN, and keeps its route meanwhile.
            protocols.setAnswer(address, null);
            reports.remove(address);
            before = new Duty(null, before.route(), before.lease());
        }
        keep(claim);
        unsaved |= last != null || claims.containsKey(address);
        tell(address, before, false);
    }

    /** Keeps no more of the claim than this node needs. */
    private void keep(KnownClaim claim) {
        if (claim.assignment().involves(node) || reports.containsKey(claim.address())) {
            claims.put(claim.address(), claim);
        } else if (claim.routes() != null) {
            claims.put(claim.address(), claim.forRoutingOnly());
        } else {
            claims.remove(claim.address());
        }
    }

    public void removeClaim(Ip address) {
        Duty before = dutyFor(address);
        unsaved |= claims.remove(address) != null;
        tell(address, before, false);
    }

    /** An empty list forgets the node. */
    public void setPartner(String name, List<NodeInterface> interfaces) {
        partnersFromFile.remove(name);
        List<NodeInterface> before = interfaces.isEmpty() ? partners.remove(name) : partners.put(name, interfaces);
        if (begun && !interfaces.equals(requireNonNullElse(before, List.of()))) {
            protocols.setPartner(name, NodeInterface.links(interfaces));
            unsaved = true;
        }
    }

    /** The orders outlast the Speaker that had them, so that deleting it drops no route. */
    public void setOrders(SpeakerSpec fresh) {
        if (!fresh.equals(orders)) {
            unsaved = true;
            // The orders have a say in no other duty than that for a lease.
            change(leaseHolds.keySet(), () -> orders = fresh);
            if (begun) {
                protocols.setOrders(orders, hasAllClaims);
            }
        }
    }

    public void setLease(String name, KnownLease lease) {
        KnownLease last = leases.get(name);
        if (last != null && !last.uid().equals(lease.uid())) {
            removeLease(name);
        }
        leases.put(name, lease);
        unsaved = true;
        protocols.setLease(name, lease);
    }

    public void removeLease(String name) {
        unsaved |= leases.remove(name) != null;
        leaseReports.remove(name);
        protocols.setLease(name, null);
    }

    // --- The node's own reports

    /** Takes what the node says of an address on the LAN, or null if it has nothing to say. */
    public void report(Ip address, @Nullable ClaimStatus status) {
        change(List.of(address), () -> {
            reports.compute(address, (_, _) -> status);
            Optional.ofNullable(claims.get(address)).ifPresent(this::keep);
        });
        unsaved = true;
    }

    public void report(DhcpNews news) {
        news.reports().forEach((name, report) -> {
            if (leases.containsKey(name)) {
                unsaved |= !report.equals(leaseReports.put(name, report));
            }
        });
        Set<Ip> changed = Stream.concat(leaseHolds.keySet().stream(), news.holds().keySet().stream())
                .filter(address ->
                        !Objects.equals(leaseHolds.get(address), news.holds().get(address)))
                .collect(toCollection(TreeSet::new));
        change(changed, () -> leaseHolds = news.holds());
    }

    /** Takes what matters only to the next run. */
    public void remember(SavedState.Witnessed seen, Map<String, String> passwordsByPeer) {
        unsaved |= !seen.equals(witnessed) || !passwordsByPeer.equals(passwords);
        witnessed = seen;
        passwords = passwordsByPeer;
    }

    // --- What follows

    public Duty dutyFor(Ip address) {
        KnownClaim claim = claims.get(address);
        if (claim == null || !begun) {
            return Duty.NONE;
        }
        Boolean holds = leaseHolds.get(address);
        Duty.Leased leased = holds == null ? Duty.Leased.NOT : holds ? Duty.Leased.HOLDS : Duty.Leased.ENDED;
        return Duty.of(node, orders, claim, reports.get(address), leased);
    }

    private void change(Collection<Ip> affected, Runnable change) {
        Map<Ip, Duty> before = new LinkedHashMap<>();
        affected.forEach(address -> before.put(address, dutyFor(address)));
        change.run();
        before.forEach((address, duty) -> tell(address, duty, true));
    }

    private void tell(Ip address, Duty before, boolean urgent) {
        Duty duty = dutyFor(address);
        if (!Objects.equals(duty.route(), before.route())) {
            protocols.setRoute(address, duty.route(), urgent);
        }
        if (!Objects.equals(duty.answer(), before.answer())) {
            protocols.setAnswer(address, duty.answer());
        }
        if (!Objects.equals(duty.lease(), before.lease())) {
            protocols.setLeaseDuty(address, duty.lease());
        }
    }

    /** Returns the node's report on the address, if the API server's claim has an older one. */
    public Optional<Unwritten<KnownClaim, ClaimStatus>> unwrittenReport(Ip address) {
        KnownClaim claim = claims.get(address);
        ClaimStatus report = reports.get(address);
        return claim != null
                        && claim.version() != null
                        && report != null
                        && claim.assignment().isUpdatedBy(report)
                ? Optional.of(new Unwritten<>(claim, report))
                : Optional.empty();
    }

    /** Returns what the node is to write over the status of the API server's lease, if anything. */
    public Optional<Unwritten<KnownLease, DhcpLeaseStatus>> unwrittenLeaseReport(String name) {
        KnownLease lease = leases.get(name);
        DhcpLeaseReport report = leaseReports.get(name);
        return lease == null || lease.version() == null || report == null
                ? Optional.empty()
                : report.over(lease.status()).map(status -> new Unwritten<>(lease, status));
    }

    /** Returns whether there has been a change to save since the last call. Before the duties begin, the file knows best. */
    boolean takeUnsaved() {
        boolean due = begun && unsaved;
        unsaved &= !due;
        return due;
    }

    public SavedState toSave() {
        Map<String, KnownLease> owned = new TreeMap<>();
        leases.forEach((name, lease) -> {
            DhcpLeaseReport own = leaseReports.get(name);
            if (lease.spec().owner() != null) {
                owned.put(
                        name,
                        new KnownLease(lease.uid(), lease.spec(), own == null ? lease.status() : own.status(), null));
            }
        });
        List<KnownClaim> latest = claims.values().stream()
                .map(claim -> new KnownClaim(
                        claim.assignment().with(reports.get(claim.address())), claim.routes(), null, null))
                .toList();
        return new SavedState(latest, owned, new TreeMap<>(partners), orders, witnessed, passwords);
    }
}
