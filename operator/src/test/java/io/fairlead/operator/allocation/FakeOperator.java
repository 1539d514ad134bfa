package io.fairlead.operator.allocation;

import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.placement.Topology;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The real allocator over a {@link FakeApi}, with watches that advance only when told to. */
final class FakeOperator implements Ledger.Listener {
    final Ledger ledger = new Ledger(this);
    final Map<String, FakeApi.Stored> cache = new TreeMap<>();
    Pools pools;
    Topology topology;
    boolean poolsSettled = true;
    boolean speakersStarting;
    Set<String> stuckSpeakers = Set.of();
    Map<String, String> namespaceLabels = Map.of();

    private final FakeApi api;
    private final Allocator allocator;
    private int servicesSeen;
    private int claimsSeen;

    /** Starts as the real one does, by listing everything. */
    FakeOperator(FakeApi api, Pools pools, Topology topology) {
        this.api = api;
        this.pools = pools;
        this.topology = topology;
        this.allocator = new Allocator(ledger, api, new Conflicts());
        api.claims.values().forEach(ledger::observe);
        api.services.forEach(this::see);
        servicesSeen = api.serviceLog.size();
        claimsSeen = api.claimLog.size();
    }

    private void see(String key, FakeApi.Stored service) {
        cache.compute(key, (same, old) -> service);
        ledger.observeService(key, service != null && service.loadBalancer ? service.facts() : null);
    }

    void watch(int serviceEvents, int claimEvents) {
        for (int i = 0; i < serviceEvents && servicesSeen < api.serviceLog.size(); i++) {
            FakeApi.ServiceChange change = api.serviceLog.get(servicesSeen++);
            see(change.key(), change.service());
        }
        for (int i = 0; i < claimEvents && claimsSeen < api.claimLog.size(); i++) {
            FakeApi.ClaimChange change = api.claimLog.get(claimsSeen++);
            if (change.claim() == null) {
                ledger.observeDeleted(change.address(), change.version());
            } else {
                ledger.observe(change.claim());
            }
        }
    }

    void catchUp() {
        watch(Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    void reconcile(String key) {
        FakeApi.Stored service = cache.get(key);
        if (service == null || !service.loadBalancer) {
            allocator.releaseAll(key);
        } else {
            api.writeStatus(
                    service,
                    allocator.ensure(
                            service.request(),
                            new Surroundings(
                                    pools, poolsSettled, speakersStarting, stuckSpeakers, namespaceLabels, topology)));
        }
    }

    void tend(Ip address) {
        allocator.tend(address, pools, topology);
    }

    /** Works until a whole pass writes nothing. */
    void settle(Runnable speakers) {
        for (int pass = 0; pass < 50; pass++) {
            long before = api.version;
            speakers.run();
            catchUp();
            ledger.claims().forEach(claim -> tend(claim.address()));
            for (String key : List.copyOf(cache.keySet())) {
                reconcile(key);
                catchUp();
            }
            if (api.version == before) {
                return;
            }
        }
        throw new AssertionError("the operator never stops writing: " + api.claims);
    }

    @Override
    public void claimChanged(Claim claim) {}

    @Override
    public void addressFreed() {}
}
