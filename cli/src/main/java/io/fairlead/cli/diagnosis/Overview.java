package io.fairlead.cli.diagnosis;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fairlead.cli.OperatorState;
import io.fairlead.cli.diagnosis.Problem.Severity;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole cluster at a glance. This is what {@code status -o json} prints, so the names are public.
 *
 * @param healthy whether no fault was found
 * @param problems those of the cluster
 * @param services how many LoadBalancer Services there are
 * @param troubled those that have a fault or a warning, the worst first
 */
public record Overview(
        boolean healthy,
        OperatorState operator,
        List<Pool> pools,
        List<NodeSummary> nodes,
        List<Installation.Peer> peers,
        List<Problem> problems,
        int services,
        List<Trouble> troubled) {
    /** A pool that cannot be used has no families. Nor has one of the nodes' own addresses, which alone has {@code nodes}. */
    public record Pool(
            String name,
            List<Installation.FamilyUse> families,
            @Nullable NodeUse nodes) {}

    public record NodeUse(int fit, long services) {}

    /** A Service's worst problem. */
    public record Trouble(
            String service,
            Severity severity,
            String reason,
            String message,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String command) {}

    public static Overview of(ClusterDiagnosis survey) {
        Installation installation = survey.installation();
        List<Diagnosis> services = survey.services();
        List<Trouble> troubled = services.stream()
                .flatMap(service -> service.problems().stream()
                        .filter(problem -> problem.severity() != Severity.Note)
                        .limit(1)
                        .map(worst -> new Trouble(
                                service.service(), worst.severity(), worst.reason(), worst.message(), worst.command())))
                .sorted(Comparator.comparing(Trouble::severity)
                        .thenComparing(Trouble::reason)
                        .thenComparing(Trouble::service))
                .toList();
        return new Overview(
                survey.healthy(),
                installation.operator(),
                installation.pools().stream()
                        .map(pool -> new Pool(
                                pool.name(),
                                pool.families(),
                                pool.fitNodes() == null ? null : new NodeUse(pool.fitNodes(), pool.used())))
                        .toList(),
                NodeSummary.allOf(installation),
                installation.bgp().peers(),
                survey.problems(),
                services.size(),
                troubled);
    }
}
