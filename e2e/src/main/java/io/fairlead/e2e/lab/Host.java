package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** A machine of the lab: a network namespace, with its addresses. */
public record Host(String name, Ip ipv4, Ip ipv6) {
    /** The sandbox's own namespace, which has the bridge and the control plane, and is everyone's gateway. */
    public static final Host CONTROL = new Host("control", Ip.parse("198.18.0.1"), Ip.parse("fd00:18::1"));

    private static final Duration PATIENCE = Cluster.PATIENCE.multipliedBy(5);

    public record Result(int exitCode, String output) {
        /** Returns the output, and throws if the command has failed. */
        public String orThrow(String command) {
            if (exitCode != 0) {
                throw new IllegalStateException("%s ended with %d:%n%s".formatted(command, exitCode, output));
            }
            return output;
        }
    }

    static Host create(String name, Ip ipv4, Ip ipv6) {
        CONTROL.run("ip", "netns", "add", name);
        Host host = new Host(name, ipv4, ipv6);
        host.sh("ip link set lo up; echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad");
        return host;
    }

    /** The command as it must be started from the sandbox's own namespace. */
    public List<String> enter(List<String> command) {
        return equals(CONTROL)
                ? command
                : Stream.concat(Stream.of("ip", "netns", "exec", name), command.stream())
                        .toList();
    }

    public Result attempt(Map<String, String> environment, String... command) {
        return Io.get(() -> {
            Path output = Files.createTempFile(Lab.WORK, "output", "");
            Process process =
                    Daemon.launch(environment, enter(List.of(command)), ProcessBuilder.Redirect.to(output.toFile()));
            process.getOutputStream().close();
            if (!process.waitFor(PATIENCE)) {
                process.destroyForcibly();
                throw new IllegalStateException(String.join(" ", command) + " did not end");
            }
            Result result = new Result(process.exitValue(), new String(Files.readAllBytes(output), UTF_8));
            Files.delete(output);
            return result;
        });
    }

    public Result attempt(String... command) {
        return attempt(Map.of(), command);
    }

    /** Returns the output, and throws if the command fails. */
    public String run(String... command) {
        return attempt(command).orThrow(String.join(" ", command) + " on " + name);
    }

    public String sh(String script) {
        return run("sh", "-ec", script);
    }

    public Daemon start(String logName, Map<String, String> environment, List<String> command) {
        return new Daemon(logName, environment, enter(command));
    }

    public Ip address(Family family) {
        return family == Family.IPv4 ? ipv4 : ipv6;
    }

    public Mac mac() {
        return Mac.parse(run("cat", "/sys/class/net/eth0/address").strip());
    }

    /** Runs Java code on this machine. A socket that it opens stays on this machine, whichever thread uses it. */
    public <T> T call(Callable<T> action) {
        FutureTask<T> task = new FutureTask<>(() -> {
            if (!equals(CONTROL)) {
                Namespaces.enter("/run/netns/" + name);
            }
            return action.call();
        });
        Thread.ofPlatform().daemon().start(task);
        return Io.get(task::get);
    }
}
