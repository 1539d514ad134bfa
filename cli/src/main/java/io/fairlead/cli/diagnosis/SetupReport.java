package io.fairlead.cli.diagnosis;

import io.fairlead.cli.OperatorState;
import java.util.List;

/** The installation's state and each LoadBalancer Service's. This too is printed as JSON. */
public record SetupReport(
        boolean healthy,
        OperatorState operator,
        List<String> speakers,
        List<PoolUse> pools,
        List<Problem> problems,
        List<Diagnosis> services) {
    public record PoolUse(String name, long used, long free) {}

    public static SetupReport of(Survey survey) {
        Setup setup = survey.setup();
        return new SetupReport(
                survey.healthy(),
                setup.operator(),
                setup.speakers().stream()
                        .filter(each -> !each.silent())
                        .map(Setup.SpeakerView::node)
                        .toList(),
                setup.pools().stream()
                        .map(pool -> new PoolUse(pool.name(), pool.used(), pool.free()))
                        .toList(),
                survey.problems(),
                survey.services());
    }
}
