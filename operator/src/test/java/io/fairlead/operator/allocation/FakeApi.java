package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.ClaimStore;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.request.Applicant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Services and claims with resource versions and a log of changes, as an API server keeps them. */
final class FakeApi implements ClaimStore {
    /** A Service. Tests edit a copy and store it. */
    static final class Stored {
        String namespace = "default";
        String name;
        String uid;
        long version;
        boolean loadBalancer = true;
        Map<String, String> labels = Map.of();
        Map<String, String> annotations = Map.of();
        String loadBalancerIP;
        List<Family> families = List.of(Family.IPv4);
        boolean needsEveryFamily = true;
        List<String> ports = List.of("TCP/80");
        String localTo;
        List<Ip> externalIps = List.of();
        List<Ip> addresses = List.of();
        Finding assigned;
        List<Finding> tags = List.of();
        Map<Ip, Duration> replacedAgo = Map.of();

        String key() {
            return namespace + "/" + name;
        }

        ServiceFacts facts() {
            return new ServiceFacts(key(), uid, Long.toString(version), loadBalancer, labels, addresses, null);
        }

        List<Use> uses() {
            return externalIps.stream()
                    .map(address -> new Use(address, key(), Use.Field.externalIPs, ports))
                    .toList();
        }

        Applicant applicant() {
            return new Applicant(
                    namespace,
                    name,
                    facts(),
                    annotations,
                    loadBalancerIP,
                    families,
                    needsEveryFamily,
                    ports,
                    localTo,
                    StatusTags.in(Stream.concat(Stream.ofNullable(assigned), tags.stream())
                                    .toList())
                            .assignedFromPools(),
                    StatusTags.leasedIn(tags),
                    replacedAgo,
                    null);
        }

        Stored copy() {
            Stored copy = new Stored();
            copy.namespace = namespace;
            copy.name = name;
            copy.uid = uid;
            copy.version = version;
            copy.loadBalancer = loadBalancer;
            copy.labels = labels;
            copy.annotations = annotations;
            copy.loadBalancerIP = loadBalancerIP;
            copy.families = families;
            copy.needsEveryFamily = needsEveryFamily;
            copy.ports = ports;
            copy.localTo = localTo;
            copy.externalIps = externalIps;
            copy.addresses = addresses;
            copy.assigned = assigned;
            copy.tags = tags;
            copy.replacedAgo = replacedAgo;
            return copy;
        }
    }

    record ServiceChange(String key, Stored service) {}

    record ClaimChange(Ip address, long version, Claim claim) {}

    final Map<String, Stored> services = new TreeMap<>();
    final Map<Ip, Claim> claims = new TreeMap<>();
    final List<ServiceChange> serviceLog = new ArrayList<>();
    final List<ClaimChange> claimLog = new ArrayList<>();
    /** Runs before and after each call of an operator's, where anything may happen in between. */
    Runnable interlude = () -> {};

    BiConsumer<Stored, Stored> onStatusWrite = (before, after) -> {};
    long version;

    Stored create(String name, Consumer<Stored> setUp) {
        Stored service = new Stored();
        service.name = name;
        service.uid = "uid" + version;
        setUp.accept(service);
        return store(service);
    }

    Stored edit(String key, Consumer<Stored> change) {
        Stored service = services.get(key).copy();
        change.accept(service);
        if (!service.loadBalancer) {
            service.addresses = List.of();
            service.assigned = null;
            service.tags = List.of();
        }
        return store(service);
    }

    private Stored store(Stored service) {
        service.version = ++version;
        services.put(service.key(), service);
        serviceLog.add(new ServiceChange(service.key(), service));
        return service;
    }

    void deleteService(String key) {
        services.remove(key);
        serviceLog.add(new ServiceChange(key, null));
    }

    void writeStatus(Stored seen, Allocation allocation) {
        Finding assigned = allocation.assigned() != null ? allocation.assigned() : seen.assigned;
        List<Finding> tags = allocation.findings().stream()
                .filter(each -> StatusTags.isTag(each.type()))
                .toList();
        if (seen.addresses.equals(allocation.addresses())
                && seen.tags.equals(tags)
                && Objects.equals(seen.assigned, assigned)) {
            return;
        }
        call(() -> {
            Stored live = services.get(seen.key());
            if (live != null && live.version == seen.version) {
                onStatusWrite.accept(live, edit(seen.key(), service -> {
                    service.addresses = allocation.addresses();
                    service.assigned = assigned;
                    service.tags = tags;
                }));
            }
            return true;
        });
    }

    Claim put(Ip address, ClaimSpec spec, ClaimStatus status) {
        Claim blank = new Claim(address, Claim.UNSTORED, spec, status);
        return put(claims.getOrDefault(address, blank).with(spec), status);
    }

    private Claim put(Claim written, ClaimStatus status) {
        Ip address = written.address();
        Claim claim = new Claim(address, ++version, written.spec(), status);
        claims.put(address, claim);
        claimLog.add(new ClaimChange(address, version, claim));
        return claim;
    }

    void deleteClaim(Ip address) {
        claims.remove(address);
        claimLog.add(new ClaimChange(address, ++version, null));
    }

    private boolean isCurrent(Claim claim) {
        Claim live = claims.get(claim.address());
        return claim.version() == (live == null ? Claim.UNSTORED : live.version());
    }

    private <T> T call(Supplier<T> applicant) {
        interlude.run();
        T response = applicant.get();
        interlude.run();
        return response;
    }

    @Override
    public Optional<Claim> read(Ip address) {
        return call(() -> Optional.ofNullable(claims.get(address)));
    }

    @Override
    public Optional<Claim> write(Claim claim) {
        return call(() -> isCurrent(claim) ? Optional.of(put(claim, claim.status())) : Optional.empty());
    }

    @Override
    public boolean delete(Claim claim) {
        return call(() -> {
            boolean current = isCurrent(claim);
            if (current) {
                deleteClaim(claim.address());
            }
            return current;
        });
    }

    @Override
    public Optional<ServiceFacts> readService(String namespace, String name) {
        return call(
                () -> Optional.ofNullable(services.get(namespace + "/" + name)).map(Stored::facts));
    }
}
