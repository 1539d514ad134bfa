package io.fairlead.cli;

import io.fairlead.cli.completion.CompletionCommand;
import io.fairlead.cli.completion.Completions;
import io.fairlead.cli.explain.ExplainCommand;
import io.fairlead.cli.forward.ForwardCommand;
import io.fairlead.cli.init.InitCommand;
import io.fairlead.cli.role.BalancerCommand;
import io.fairlead.cli.role.OperatorCommand;
import io.fairlead.cli.role.SpeakerCommand;
import io.fairlead.cli.tunnel.TunnelCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(
        name = "fairlead",
        description = "A load balancer for Kubernetes clusters without a cloud.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Fairlead.BuildVersion.class,
        subcommands = {
            ExplainCommand.class,
            ForwardCommand.class,
            TunnelCommand.class,
            InitCommand.class,
            CompletionCommand.class,
            OperatorCommand.class,
            SpeakerCommand.class,
            BalancerCommand.class
        })
public final class Fairlead {
    private Fairlead() {}

    public static void main(String[] args) {
        System.exit(run(commandLine(), args));
    }

    public static int run(CommandLine commandLine, String... args) {
        if (args.length > 0 && args[0].equals(Completions.COMMAND)) {
            Completions.lines(commandLine.getCommandSpec(), List.of(args).subList(1, args.length))
                    .forEach(commandLine.getOut()::println);
            return 0;
        }
        return commandLine.execute(ClusterOptions.afterCommand(args));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Fairlead())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Fairlead::report);
    }

    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (!(failure instanceof UserError || failure instanceof UsageError)) {
            throw failure;
        }
        command.getErr().println("fairlead: " + failure.getMessage());
        CommandSpec spec = command.getCommandSpec();
        return failure instanceof UsageError ? spec.exitCodeOnInvalidInput() : spec.exitCodeOnExecutionException();
    }

    static final class BuildVersion implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"fairlead " + Fairlead.class.getPackage().getImplementationVersion()};
        }
    }
}
