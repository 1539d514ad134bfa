package io.fairlead.cli.init;

import io.fairlead.cli.ClusterCommand;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Proposes a first pool, or translates MetalLB's, and prints it as YAML.")
public final class InitCommand extends ClusterCommand {

    @Option(
            names = "--from-metallb",
            arity = "0..*",
            paramLabel = "FILE",
            description =
                    "Translate MetalLB's pools and L2Advertisements, or its old ConfigMap: those in these files (- is standard input), or else the cluster's.")
    private @Nullable List<String> metalLbFiles;

    @Option(names = "--apply", description = "Also apply the result to the cluster.")
    private boolean apply;

    @Override
    public Integer call() {

        return new Init(cluster, out(), err(), apply).run(metalLbFiles) ? 0 : 1;
    }
}
