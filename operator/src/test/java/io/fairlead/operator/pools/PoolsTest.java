package io.fairlead.operator.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolsTest {
    private static Pool pool(String name, String... entries) {
        return Pool.parse(name, Map.of(), PoolSpec.of(List.of(entries)));
    }

    private static PoolReport report(Pool pool) {
        return PoolReport.of(pool, new Ledger());
    }

    private static Pool written(String spec) {
        return Pool.parse(
                "p", Map.of(), new KubernetesSerialization().unmarshal("---\n{" + spec + "}", PoolSpec.class));
    }

    private static PoolStatus status(Pool pool) {
        return report(pool)
                .toStatus(
                        pool,
                        Pools.of(List.of(pool)),
                        new Ledger(),
                        List.of(StatusCondition.of(report(pool).ready(), List.of(), Instant.EPOCH)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dhcp: {maxLeases: 7}                       | DHCP                    | 7  | -
            addresses: [192.0.2.240/24]                | 192.0.2.240-192.0.2.255 | 16 | -
            addresses: [192.0.2.1, 'fd00::/64']        | 192.0.2.1,fd00::/64     | 1  | >1000000
            ipv6Suffixes: ['::1-::9']                  | ::1-::9                 | -  | 0
            addresses: [192.0.2.6 - 192.0.2.5]         | 192.0.2.6-192.0.2.5     | -  | -
            """)
    void theColumnsTellTheSourcesAndEachFamilyApart(String spec, String addresses, String ipv4, String ipv6) {
        assertThat(status(written(spec)).summary()).isEqualTo(new PoolStatus.Summary(addresses, ipv4, ipv6));
    }

    /** The stored ranges decide which of two overlapping pools already works, so they must not change with an upgrade. */
    @Test
    void aCidrWithHostBitsStillCoversItsWholeNetwork() {
        assertThat(status(pool("p", "192.0.2.240/24")).ranges()).containsExactly("192.0.2.0-192.0.2.255");
    }

    @Test
    void suffixesWithHostBitsStartAtTheTypedOne() {
        Subnet prefix = Subnet.parse("2001:db8::/64");
        Pool pool =
                written("ipv6Suffixes: ['::1f0/120']").on(new Prefixes(List.of(prefix), prefix), DhcpLeases.NONE, "");
        assertThat(pool.offered()).containsExactly(AddressRange.parse("2001:db8::1f0-2001:db8::1ff"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serviceSelectors: [{matchLabels: {role=edge: ''}}] | "role=edge"
            namespaces: ['a, b']                               | "a, b"
            """)
    void aNameThatCannotExistIsToldAndThePoolStaysReady(String limits, String said) {
        Finding ready = report(written("addresses: [192.0.2.1], serviceAllocation: {" + limits + "}"))
                .ready();
        assertThat(ready.reason()).isEqualTo("PoolReadyWithWarnings");
        assertThat(ready.message()).contains(said);
    }

    @Test
    void theGuardCoversWhatServicesHaveOutsideTheRangesAndSparesTheNodes() {
        Ledger ledger = new Ledger();
        ledger.observeNodeAddresses(Map.of(Ip.parse("192.0.2.241"), "n1", Ip.parse("192.0.2.11"), "n2"));
        ClaimMember member = new ClaimMember("default", "web", "uid", "1", null, null, List.of(), null);
        Map.of("192.0.2.7", "a", "192.0.2.242", "a", "198.51.100.1", "deleted", "203.0.113.1", "b")
                .forEach((address, pool) -> ledger.observe(new Claim(
                        Ip.parse(address),
                        1,
                        new ClaimSpec(address, pool, List.of(member), true, true, Placement.NOWHERE),
                        null)));
        Pools pools = Pools.of(List.of(pool("a", "192.0.2.240/24"), pool("b", "203.0.113.9")));

        assertThat(pools.all().stream().map(pool -> PoolReport.guard(pool, pools, ledger)))
                .containsExactly(
                        new PoolStatus.Guard(
                                List.of("192.0.2.240-192.0.2.255"),
                                List.of("192.0.2.7", "198.51.100.1"),
                                List.of("192.0.2.241")),
                        new PoolStatus.Guard(List.of("203.0.113.9"), List.of("203.0.113.1"), List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.81 - 192.0.2.99, PoolReady, 19, ready",
        "192.0.2.126/29, PoolReadyWithWarnings, 2, read as 192.0.2.126-192.0.2.127",
        "2001:db8::f0/120, PoolReadyWithWarnings, 16, read as 2001:db8::f0-2001:db8::ff",
        "10.0.0.1-10.0.1.255, PoolReady, 511, ready",
        "192.0.2.6-192.0.2.5, InvalidEntry, 0, \"192.0.2.6-192.0.2.5\"",
        "0.0.0.0/0, InvalidEntry, 0, loopback",
        "2001:db8::/32, PoolReady, 9223372036854775807, ready"
    })
    void theStatusSaysHowAnEntryWasRead(String entry, String reason, long free, String said) {
        Pool pool = pool("p", entry);
        PoolStatus status = status(pool);
        assertThat(status.free()).isEqualTo(free);
        assertThat(status.conditions().getFirst().reason()).isEqualTo(reason);
        assertThat(status.conditions().getFirst().message()).contains(said);
    }

    @Test
    void anOverlapHarmsOnlyTheJuniorPool() {
        Pools pools = Pools.of(List.of(
                pool("senior", "192.0.2.0/28"), pool("junior", "192.0.2.15-192.0.2.20"), pool("third", "192.0.2.20")));
        assertThat(pools.usable().map(Pool::name)).containsExactly("senior", "third");
        assertThat(report(pools.named("junior").orElseThrow()).ready().message())
                .contains("of pool senior");
    }
}
