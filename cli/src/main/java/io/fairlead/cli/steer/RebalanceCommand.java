package io.fairlead.cli.steer;

import static java.util.stream.Collectors.joining;

import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cli.explain.InstallationReader;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.model.text.UserError;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rebalance",
        header = "Spreads the addresses evenly over the fit nodes.",
        description =
                "It makes as few moves as it can, one at a time. " + Mover.WARNING
                        + " It leaves alone pinned Services, pools that have preferred nodes and, with -n, the Services of other namespaces.",
        footer = {"%nExamples:", "  fairlead rebalance --dry-run", "  fairlead rebalance"})
public final class RebalanceCommand extends ClusterCommand {
    private static final int MOST_REFUSALS = 10;

    @Option(names = "--dry-run", description = "Print the moves, and make none.")
    private boolean dryRun;

    @Override
    protected int run() throws InterruptedException {
        try (JsonApi api = new JsonApi(cluster.config())) {
            Installation installation = Mover.requireReady(InstallationReader.whole(api));
            if (!installation.unread().isEmpty()) {
                throw new UserError(
                        "Rebalancing takes the permission to list " + String.join(", ", installation.unread()) + ".");
            }
            var plan = new RebalancePlan(installation, PlacerFacts.read(api, installation), cluster.typedNamespace());
            return rebalance(plan, new Mover(api), Screen.of(out()));
        }
    }

    private int rebalance(RebalancePlan plan, Mover mover, Screen screen) throws InterruptedException {
        screen.paragraph("", "Addresses on each fit node: " + load(plan));
        if (plan.next().isEmpty()) {
            screen.line("No move would make that more even.");
            return 0;
        }
        screen.line(Mover.WARNING);
        int refusals = 0;
        for (Optional<RebalancePlan.Step> next = plan.next();
                next.isPresent() && refusals < MOST_REFUSALS;
                next = plan.next()) {
            RebalancePlan.Step step = next.get();
            screen.line("%s %s (%s) from %s to %s."
                    .formatted(
                            dryRun ? "Would move" : "Moving",
                            step.service(),
                            String.join(", ", step.addresses()),
                            String.join(" and ", step.from()),
                            step.to()));
            String[] name = step.service().split("/", 2);
            Optional<String> refusal = dryRun
                    ? Optional.empty()
                    : mover.move(new ServiceName(name[0], name[1]), step.claims(), step.to(), false);
            if (refusal.isEmpty()) {
                plan.done(step);
            } else {
                screen.paragraph("  ", "It did not arrive. " + refusal.get());
                plan.ruleOut(step);
                refusals++;
            }
        }
        screen.paragraph("", (dryRun ? "That would leave: " : "That leaves: ") + load(plan));
        if (plan.next().isPresent()) {
            throw new UserError("It stopped after %d moves were refused.".formatted(MOST_REFUSALS));
        }
        return 0;
    }

    private static String load(RebalancePlan plan) {
        return plan.load().entrySet().stream()
                .map(each -> each.getKey() + " " + each.getValue())
                .collect(joining(", ", "", "."));
    }
}
