package io.fairlead.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that people run against a cluster. It returns its exit code. */
public abstract class ClusterCommand implements Callable<Integer> {
    @Mixin
    protected ClusterOptions cluster = new ClusterOptions();

    @Spec
    private @Nullable CommandSpec spec;

    protected PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    protected PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }
}
