package io.fairlead.operator.dhcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.Liveness;
import io.fairlead.operator.pools.PoolCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DhcpLeaseCacheTest {
    private final List<Job> jobs = new ArrayList<>();
    private final PoolCache pools = new PoolCache();
    private final DhcpLeaseCache cache =
            new DhcpLeaseCache(pools, new Wakeups(new Ledger(), new Liveness(), () -> {}, jobs::add), jobs::add);

    private static DHCPLease lease(String name, String uid, int version, String sharingKey) {
        DHCPLease lease = new DHCPLease();
        lease.getMetadata().setName(name);
        lease.getMetadata().setUid(uid);
        lease.getMetadata().setResourceVersion(String.valueOf(version));
        lease.setSpec(new DhcpLeaseSpec(
                new DhcpLeaseSpec.Owner("default/a", "home", sharingKey, name.endsWith(".2") ? "default/key:k" : null),
                "02:00:00:00:00:01",
                "a-default",
                null,
                null,
                null,
                List.of(),
                null,
                false));
        return lease;
    }

    private Map<String, DhcpLeaseFacts> known() {
        return pools.pools().leases().byKey();
    }

    @Test
    void aLeaseWithoutAnIdentityHasItsServices() {
        DHCPLease second = lease("default.a.2", "u2", 2, "k");
        cache.changed(lease("default.a", "u1", 1, "k"));
        cache.changed(second);
        assertThat(known().values()).extracting(DhcpLeaseFacts::identity).containsExactly("default/a", "default/key:k");

        jobs.clear();
        cache.departed("default/a", "service");
        assertThat(jobs).containsExactly(new Job.TendLease("default/a"), new Job.TendLease("default/a.2"));
    }

    @Test
    void anAddressFindsTheLeaseThatHasItAndThoseThatHadIt() {
        Ip address = Ip.parse("192.0.2.7");
        DHCPLease former = lease("default.a.2", "u1", 1, null);
        DHCPLease bound = lease("default.a", "u2", 2, null);
        former.setStatus(granted("Released", address));
        bound.setStatus(granted("Bound", address));
        cache.changed(former);
        cache.changed(bound);
        DhcpLeases both = pools.pools().leases();
        assertThat(both.granted(address)).extracting(DhcpLeaseFacts::key).containsExactly("default/a", "default/a.2");
        assertThat(both.boundTo(address).map(DhcpLeaseFacts::key)).hasValue("default/a");
        assertThat(both.granted(address.plus(1))).isEmpty();

        cache.deleted(bound);
        assertThat(pools.pools().leases().granted(address)).hasSize(1);
        assertThat(pools.pools().leases().boundTo(address)).isEmpty();
    }

    private static DhcpLeaseStatus granted(String state, Ip address) {
        return new KubernetesSerialization()
                .convertValue(
                        Map.of("state", state, "grant", Map.of("address", address.toString())), DhcpLeaseStatus.class);
    }

    @Test
    void lateNewsOfADeletionLeavesTheSuccessorAlone() {
        cache.changed(lease("default.a", "old", 1, null));
        cache.changed(lease("default.a", "new", 3, null));
        cache.deleted(lease("default.a", "old", 1, null));
        assertThat(known()).hasSize(1);
        cache.deleted(lease("default.a", "new", 3, null));
        assertThat(known()).isEmpty();
    }

    @Test
    void onlyALeaseThatOthersMayShareWakesEveryWaitingService() {
        cache.changed(lease("default.a", "u", 1, null));
        cache.changed(lease("default.a", "u", 2, null));
        assertThat(jobs).contains(new Job.Serve("default/a")).doesNotContain(Job.Round.SERVE_WAITING);
        cache.changed(lease("default.a", "u", 3, "k"));
        assertThat(jobs).contains(Job.Round.SERVE_WAITING);
    }
}
