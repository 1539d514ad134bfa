package io.fairlead.cli.diagnosis;

import java.util.List;

/**
 * The whole cluster, judged once. Both {@code status} and {@code explain} without a name only lay this out.
 *
 * @param problems those of the installation
 * @param services a diagnosis of each LoadBalancer Service, for which nothing was tried
 */
public record Survey(Setup setup, List<Problem> problems, List<Diagnosis> services) {
    public static Survey of(Setup setup, List<Diagnosis> services, Surroundings surroundings) {
        return new Survey(setup, SetupChecks.run(setup, surroundings), services);
    }

    boolean healthy() {
        return Problem.noFault(problems) && services.stream().allMatch(Diagnosis::healthy);
    }
}
