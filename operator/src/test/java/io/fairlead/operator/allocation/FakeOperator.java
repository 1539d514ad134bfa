package io.fairlead.operator.allocation;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Job.Round;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.Liveness;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.placement.PlacementReconciler;
import io.fairlead.operator.pools.Pools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The real allocation, placement and wake-ups over a {@link FakeApi}, with watches that advance only when told to. It
 * settles by doing just the jobs that were called for, so a lost wake-up leaves work undone.
 */
final class FakeOperator {
    final Ledger ledger = new Ledger();
    final Map<String, FakeApi.Stored> cache = new TreeMap<>();
    final List<Notice> notices = new ArrayList<>();
    final Map<String, DhcpWish> wishes = new HashMap<>();
    Pools pools;
    Topology topology;
    boolean poolsSettled = true;
    boolean speakersStarting;
    Set<String> stuckSpeakers = Set.of();
    Map<String, String> namespaceLabels = Map.of();

    private final FakeApi api;
    private final Allocator allocator;
    private final PlacementReconciler placement;
    private final LinkedHashSet<Job> due = new LinkedHashSet<>();
    private final Wakeups wakeups = new Wakeups(ledger, new Liveness(), () -> {}, due::add);
    private ClusterView lastView;
    private int servicesSeen;
    private int claimsSeen;

    /** Starts as the real one does, by listing everything. */
    FakeOperator(FakeApi api, Pools pools, Topology topology) {
        this.api = api;
        this.pools = pools;
        this.topology = topology;
        ClaimWriter claims = new ClaimWriter(ledger, api);
        allocator = new Allocator(claims, new Conflicts());
        placement = new PlacementReconciler(claims, notices::add, _ -> {});
        lastView = view();
        api.claims.values().forEach(ledger::observe);
        api.services.forEach(this::see);
        servicesSeen = api.serviceLog.size();
        claimsSeen = api.claimLog.size();
    }

    /** Gives the cluster one node on 192.0.2.0/24, and a BGPAdvertisement with this aggregationLength. */
    void aggregate(int length) {
        Link link = new Link("eth0", new Mac(2), List.of(Subnet.parse("192.0.2.250/24")), true, List.of());
        Topology plain =
                TestFacts.topology(List.of(TestFacts.node("n1").links(link).build()));
        BgpAdvertisementSpec spec = new KubernetesSerialization()
                .convertValue(Map.of("aggregationLength", length), BgpAdvertisementSpec.class);
        topology = new Topology(plain.nodes(), List.of(), plain.backends(), Map.of("routers", spec));
    }

    /** The prefixes that the nodes advertise. */
    List<String> routes() {
        return api.claims.values().stream()
                .filter(claim -> !claim.reserved() && !claim.spec().bgp().withheld())
                .flatMap(claim -> claim.spec().bgp().routes().stream()
                        .map(route -> new Subnet(claim.address(), route.prefixLength())
                                .network()
                                .toString()))
                .toList();
    }

    ClusterView view() {
        var namespaces =
                namespaceLabels == null ? Map.<String, Map<String, String>>of() : Map.of("default", namespaceLabels);
        return new ClusterView(pools, poolsSettled, namespaces, speakersStarting, stuckSpeakers, topology);
    }

    /** Tests change the view by setting fields, which stands for a watch event. */
    private ClusterView noticeView() {
        if (!view().equals(lastView)) {
            lastView = view();
            due.add(Round.REVISIT_ALL);
        }
        return lastView;
    }

    private void see(String key, FakeApi.Stored service) {
        cache.compute(key, (same, old) -> service);
        ledger.observeService(key, service != null && service.loadBalancer ? service.facts() : null);
        ledger.observeUses(key, service == null ? List.of() : service.uses());
        wakeups.serviceChanged(key);
        due.add(new Job.Serve(key));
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
        wakeups.ledgerChanged();
    }

    void catchUp() {
        watch(Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    void reconcile(String key) {
        due.remove(new Job.Serve(key));
        FakeApi.Stored service = cache.get(key);
        if (service == null || !service.loadBalancer) {
            allocator.releaseAll(key);
        } else {
            wakeups.setWaiting(key, true);
            allocator
                    .ensure(service.applicant(), noticeView())
                    .ifPresentOrElse(
                            allocation -> {
                                wakeups.setWaiting(key, !allocation.complete());
                                notices.addAll(allocator.news(service.applicant(), allocation, pools));
                                wishes.put(key, allocation.lease());
                                api.writeStatus(service, allocation);
                            },
                            () -> due.add(new Job.Serve(key)));
        }
        wakeups.ledgerChanged();
    }

    void tend(Ip address) {
        due.remove(new Job.Tend(address));
        allocator.releaseDeparted(address);
        placement.reconcile(address, noticeView());
        wakeups.ledgerChanged();
    }

    /** Does the job that has waited longest, if there is one. */
    void doNextJob() {
        switch (due.isEmpty() ? Round.REPORT_POOLS : due.removeFirst()) {
            case Job.Serve(String service) -> reconcile(service);
            case Job.Tend(Ip address) -> tend(address);
            case Job.ReviewShadow _, Job.TendLease _ -> {}
            case Round.REPORT_POOLS -> {}
            case Round round -> wakeups.expand(round);
        }
    }

    /** Works until no job is left. */
    void settle(Runnable speakers) {
        for (int step = 0; step < 10_000; step++) {
            speakers.run();
            catchUp();
            noticeView();
            if (due.isEmpty()) {
                return;
            }
            doNextJob();
        }
        throw new AssertionError("the operator never stops working: " + api.claims);
    }
}
