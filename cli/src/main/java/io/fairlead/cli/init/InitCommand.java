package io.fairlead.cli.init;

import static java.util.Objects.requireNonNull;

import io.fairlead.cli.ClusterOptions;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "init", description = "Proposes a first pool, or translates MetalLB's, and prints it as YAML.")
public final class InitCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = "--from-metallb",
            arity = "0..*",
            paramLabel = "FILE",
            description =
                    "Translate MetalLB's pools and L2Advertisements: those in these files (- is standard input), or else the cluster's.")
    private @Nullable List<String> metalLbFiles;

    @Option(names = "--apply", description = "Also apply the result to the cluster.")
    private boolean apply;

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() {
        CommandLine streams = requireNonNull(command).commandLine();
        return new Init(cluster, streams.getOut(), streams.getErr(), apply).run(metalLbFiles) ? 0 : 1;
    }
}
