package io.fairlead.cli;

import static java.util.Objects.requireNonNull;

import io.fairlead.cli.completion.CompletionCommand;
import io.fairlead.cli.completion.Completions;
import io.fairlead.cli.explain.ExplainCommand;
import io.fairlead.cli.forward.ForwardCommand;
import io.fairlead.cli.init.InitCommand;
import io.fairlead.cli.role.BalancerCommand;
import io.fairlead.cli.role.CleanupCommand;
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
        versionProvider = Fairlead.BuildVersion.class)
public final class Fairlead {
    private static final List<Class<?>> COMMANDS = List.of(
            ExplainCommand.class,
            ForwardCommand.class,
            TunnelCommand.class,
            InitCommand.class,
            CleanupCommand.class,
            CompletionCommand.class,
            OperatorCommand.class,
            SpeakerCommand.class,
            BalancerCommand.class);

    private Fairlead() {}

    public static void main(String[] args) {
        // picocli would search every jar for Groovy, and load the converters of types that no flag has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
        int exitCode = run(commandLine(args), args);
        // System.exit opens every jar in search of a logger.
        if (exitCode != 0) {
            System.exit(exitCode);
        }
    }

    public static int run(CommandLine commandLine, String... args) {
        if (args.length > 0 && args[0].equals(Completions.COMMAND)) {
            Completions.lines(commandLine.getCommandSpec(), List.of(args).subList(1, args.length))
                    .forEach(commandLine.getOut()::println);
            return 0;
        }
        return commandLine.execute(ClusterOptions.afterCommand(args));
    }

    /** Setting a command up takes time, so only what the arguments call for is. */
    public static CommandLine commandLine(String... args) {
        String first = args.length == 0 ? "--help" : ClusterOptions.afterCommand(args)[0];
        boolean listOnly = args.length <= 1 && (first.equals("--help") || first.equals("-h"));
        boolean namesOne =
                COMMANDS.stream().anyMatch(command -> about(command).name().equals(first));
        CommandLine root = new CommandLine(new Fairlead());
        for (Class<?> command : COMMANDS) {
            if (listOnly) {
                root.addSubcommand(summary(about(command)));
            } else if (!namesOne || about(command).name().equals(first)) {
                root.addSubcommand(command);
            }
        }
        return root.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Fairlead::report);
    }

    private static Command about(Class<?> command) {
        return requireNonNull(command.getAnnotation(Command.class));
    }

    private static CommandSpec summary(Command command) {
        CommandSpec spec = CommandSpec.create().name(command.name());
        spec.usageMessage().header(command.header()).description(command.description());
        return spec;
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
