package io.fairlead.speaker.simulation;

import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.ClaimStore;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.state.KnownClaim;
import io.fairlead.speaker.state.KnownLease;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The API server's objects, with resource versions. */
final class SimulatedApi implements ClaimStore {
    final Map<Ip, Claim> claims = new TreeMap<>();

    /** The same claims, as speakers read them. */
    final Map<Ip, Assignment> assignments = new TreeMap<>();

    final Map<Ip, KnownClaim> watched = new TreeMap<>();
    final Map<String, KnownLease> leases = new TreeMap<>();
    final Map<String, ServiceFacts> services = new TreeMap<>();
    final Map<String, SpeakerSpec> orders = new HashMap<>();
    long version;

    String nextVersion() {
        return Long.toString(++version);
    }

    Claim put(Ip address, ClaimSpec spec, ClaimStatus status) {
        String next = nextVersion();
        String uid = watched.containsKey(address) ? watched.get(address).uid() : next;
        watched.put(address, KnownClaim.of(address, spec, status, uid, next));
        assignments.put(address, watched.get(address).assignment());
        claims.put(address, new Claim(address, version, spec, status));
        return claims.get(address);
    }

    void putLease(String name, DhcpLeaseSpec spec, DhcpLeaseStatus status) {
        String next = nextVersion();
        leases.put(
                name, new KnownLease(leases.containsKey(name) ? leases.get(name).uid() : next, spec, status, next));
    }

    void deleteLease(String name) {
        leases.remove(name);
        version++;
    }

    private boolean isCurrent(Claim claim) {
        return claim.version() == read(claim.address()).map(Claim::version).orElse(Claim.UNSTORED);
    }

    @Override
    public Optional<Claim> read(Ip address) {
        return Optional.ofNullable(claims.get(address));
    }

    @Override
    public Optional<Claim> write(Claim claim) {
        return isCurrent(claim) ? Optional.of(put(claim.address(), claim.spec(), claim.status())) : Optional.empty();
    }

    @Override
    public boolean delete(Claim claim) {
        if (!isCurrent(claim)) {
            return false;
        }
        Stream.of(claims, assignments, watched).forEach(objects -> objects.remove(claim.address()));
        version++;
        return true;
    }

    @Override
    public Optional<ServiceFacts> readService(String namespace, String name) {
        return Optional.ofNullable(services.get(namespace + "/" + name));
    }
}
