package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.NodeReport.Departure;
import io.fairlead.api.v1beta1.NodeReport.ServiceProxy;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.migration.ReportMigration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeReportsTest {
    private static final NodeReport HEALTHY = NodeReport.NONE.with(ServiceProxy.Healthy);
    private static final Map<String, String> RELEASED = Map.of(
            "fairlead.io/service-proxy", "Silent",
            "fairlead.io/without-ipv6", "eth1 eth2",
            "fairlead.io/deprecated-prefixes", "");

    private final NodeReports reports = new NodeReports();

    @Test
    void aNodeThatHasNotBeenHeardKeepsItsAddressesAndDrawsNone() {
        reports.speakerChanged("a", null, false);
        reports.leaseChanged("a", Map.of());
        Fitness fitness = Fitness.of(reports.of("a"), true, false, false, null);
        assertThat(fitness.flaw()).isNull();
        assertThat(fitness.wavering()).isTrue();
    }

    @Test
    void theLeaseCountsOnlyWhileTheStatusHasNoReport() {
        NodeReport released = new NodeReport(
                ServiceProxy.Silent, Set.of("eth1", "eth2"), Set.of(), Set.of(), NodeReport.Departure.None, false);
        assertThat(reports.leaseChanged("a", RELEASED)).isTrue();
        assertThat(reports.of("a")).isEqualTo(released);
        assertThat(ReportMigration.annotationsOf(released)).isEqualTo(RELEASED);

        reports.speakerChanged("a", NodeReport.UNHEARD, false);
        assertThat(reports.of("a").serviceProxy())
                .as("under a new speaker with no verdict")
                .isEqualTo(ServiceProxy.Silent);
        reports.speakerChanged("a", HEALTHY, false);
        assertThat(reports.leaseChanged("a", RELEASED)).isFalse();
        assertThat(reports.of("a")).isEqualTo(HEALTHY);

        reports.speakerChanged("a", null, false);
        assertThat(reports.of("a")).as("after an old speaker's write").isEqualTo(released);
    }

    @Test
    void aReportThatWasDroppedStands() {
        reports.speakerChanged("a", HEALTHY, false);
        reports.speakerChanged("a", null, false);
        assertThat(reports.of("a")).isEqualTo(HEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"true, Replaced", "false, None"})
    void aSlowReplacementEndsOnlyWithItsRenewal(boolean lapsed, Departure meanwhile) {
        reports.speakerChanged("a", HEALTHY.with(Departure.Replaced), false);
        reports.speakerChanged("a", HEALTHY, lapsed);
        assertThat(reports.of("a").departure()).isEqualTo(meanwhile);
        reports.leaseChanged("a", Map.of());
        assertThat(reports.of("a")).isEqualTo(HEALTHY);
    }
}
