package io.fairlead.cli;

import io.fairlead.cli.init.InitCommand;
import io.fairlead.cli.role.BalancerCommand;
import io.fairlead.cli.role.OperatorCommand;
import io.fairlead.cli.role.SpeakerCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "fairlead",
        description = "A load balancer for Kubernetes clusters without a cloud.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Fairlead.BuildVersion.class,
        subcommands = {OperatorCommand.class, SpeakerCommand.class, BalancerCommand.class, InitCommand.class})
public final class Fairlead {
    private Fairlead() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Fairlead()).setExecutionExceptionHandler((failure, command, parsed) -> {
            if (!(failure instanceof UserError)) {
                throw failure;
            }
            command.getErr().println("fairlead: " + failure.getMessage());
            return 1;
        });
    }

    static final class BuildVersion implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"fairlead " + Fairlead.class.getPackage().getImplementationVersion()};
        }
    }
}
