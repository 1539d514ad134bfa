package io.fairlead.cli.diagnosis;

import java.util.List;

/**
 * The whole cluster, judged once. Both {@code status} and {@code explain} without a name only lay this out.
 *
 * @param problems those of the installation
 * @param services a diagnosis of each LoadBalancer Service, for which nothing was tried
 */
public record ClusterDiagnosis(Installation installation, List<Problem> problems, List<Diagnosis> services) {
    public static ClusterDiagnosis of(Installation installation, List<Diagnosis> services, Surroundings surroundings) {
        return new ClusterDiagnosis(installation, InstallationChecks.run(installation, surroundings), services);
    }

    boolean healthy() {
        return Problem.noFault(problems) && services.stream().allMatch(Diagnosis::healthy);
    }
}
