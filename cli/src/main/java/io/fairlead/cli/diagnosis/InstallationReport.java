package io.fairlead.cli.diagnosis;

import io.fairlead.cli.OperatorState;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The installation's state and each LoadBalancer Service's. This too is printed as JSON. */
public record InstallationReport(
        boolean healthy,
        OperatorState operator,
        List<String> speakers,
        List<PoolUse> pools,
        List<Problem> problems,
        List<Diagnosis> services) {
    public record PoolUse(
            String name, long used, long free, @Nullable Integer fitNodes) {}

    public static InstallationReport of(ClusterDiagnosis survey) {
        Installation installation = survey.installation();
        return new InstallationReport(
                survey.healthy(),
                installation.operator(),
                installation.speakersThat(node -> node.health() != NodeFacts.Health.SILENT),
                installation.pools().stream()
                        .map(pool -> new PoolUse(pool.name(), pool.used(), pool.free(), pool.fitNodes()))
                        .toList(),
                survey.problems(),
                survey.services());
    }
}
