package io.fairlead.e2e.laptop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Guest;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;

/** A shell in the checkout, on a machine with Docker: this one, or a guest. It keeps a transcript. */
record Terminal(UnaryOperator<List<String>> enter, String profile) {
    private static final Path TRANSCRIPT = Lab.LOGS.resolve("terminal.log");

    static Terminal open() {
        Io.run(() -> Files.writeString(Files.createDirectories(Lab.LOGS).resolve(TRANSCRIPT), ""));
        return Boolean.getBoolean("laptop.isThisMachine") ? new Terminal(command -> command, "") : onAGuest();
    }

    /** The guest has no Java. It gets the checkout as this machine has built it, so ./dev install has nothing to build. */
    private static Terminal onAGuest() {
        Host.CONTROL.sh("""
                cp e2e/target/guests/node-image.tar %1$s
                tar --create --file %1$s/checkout.tar --exclude=.git --exclude=target .
                tar --append --file %1$s/checkout.tar dist/target/lib dist/target/native dist/target/jib-image.id dist/target/image-%2$s.*
                export -p | grep -E '^export (KIND|MINIKUBE)_' >%1$s/settings
                """.formatted(Guest.share("laptop"), Guest.OWN_ARCHITECTURE));
        Guest guest = Guest.unplugged("laptop");
        guest.sh("start-laptop");
        return new Terminal(guest::enter, "source /share/settings; source /share/laptop-profile\n");
    }

    Host.Result tries(String commands) {
        note("$ " + commands);
        return Io.get(() -> {
            Path output = Files.createTempFile("terminal", "");
            Process shell = new ProcessBuilder(
                            enter.apply(List.of("bash", "-eo", "pipefail", "-c", profile + commands)))
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            shell.getOutputStream().close();
            if (!shell.waitFor(Cluster.PATIENCE.multipliedBy(3))) {
                shell.destroyForcibly().waitFor();
            }
            Host.Result result = new Host.Result(shell.exitValue(), new String(Files.readAllBytes(output), UTF_8));
            Files.delete(output);
            note("exit " + result.exitCode() + "\n" + result.output());
            return result;
        });
    }

    /** Returns the output, and throws if a command fails. */
    String types(String commands) {
        return tries(commands).orThrow(commands);
    }

    /** Leaves a command running, as in another window. */
    Window opens(String command) {
        String log = types("mktemp").strip();
        // A command in the background would otherwise ignore Ctrl-C.
        String process = types("env --default-signal=INT %s </dev/null >%s 2>&1 & echo $!"
                .formatted(command.replaceFirst(" +#.*", ""), log));
        return new Window(this, log, process.strip());
    }

    record Window(Terminal terminal, String log, String process) implements AutoCloseable {
        String shows() {
            return terminal.types("cat " + log);
        }

        /** Presses Ctrl-C, and waits for the command to end. */
        @Override
        public void close() {
            terminal.types("""
                    kill -INT %1$s
                    while grep -qs 'State:.[^Z]' /proc/%1$s/status; do sleep 1; done
                    cat %2$s; rm %2$s""".formatted(process, log));
        }
    }

    private static void note(String text) {
        Io.run(() -> Files.writeString(
                TRANSCRIPT, "%tT %s%n".formatted(LocalTime.now(ZoneId.systemDefault()), text.strip()), APPEND));
    }
}
