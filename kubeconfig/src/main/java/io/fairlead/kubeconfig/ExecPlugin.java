package io.fairlead.kubeconfig;

import static java.lang.ProcessBuilder.Redirect.INHERIT;
import static java.lang.ProcessBuilder.Redirect.PIPE;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.model.text.Text;
import java.io.Console;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a credential plugin. What it writes to standard error, such as a login code, goes straight to the user. */
record ExecPlugin(Section exec, Section cluster, Map<String, String> environment) {
    private static final String EXTENSION = "client.authentication.k8s.io/exec";

    Credential run() {
        if (!exec.has("command")) {
            throw exec.refuse("command", "it is missing");
        }
        boolean interactive = interactive();
        List<String> command = new ArrayList<>(exec.texts("args"));
        command.addFirst(program());
        ProcessBuilder plugin =
                new ProcessBuilder(command).redirectError(INHERIT).redirectInput(interactive ? INHERIT : PIPE);
        plugin.environment().putAll(environment);
        try {
            exec.sections("env").forEach(each -> plugin.environment().put(each.text("name"), each.text("value")));
        } catch (IllegalArgumentException bad) {
            throw exec.refuse("env", "a name or value cannot be that of a variable");
        }
        plugin.environment().put("KUBERNETES_EXEC_INFO", execInfo(interactive));
        String origin = "the answer of the exec plugin " + quotedCommand();
        return credential(new Section(exec.file(), origin, Documents.parse(outputOf(plugin), origin)));
    }

    private boolean interactive() {
        return switch (exec.text("interactiveMode")) {
            case "Never" -> false;
            case "IfAvailable", "" -> inputIsTerminal();
            case "Always" -> {
                if (!inputIsTerminal()) {
                    throw exec.refuse("interactiveMode", "it is Always, and standard input is not a terminal");
                }
                yield true;
            }
            default -> throw exec.refuse("interactiveMode", "it must be Never, IfAvailable or Always");
        };
    }

    /** Java's console needs standard output to be a terminal too, which in a pipeline it is not. */
    private static boolean inputIsTerminal() {
        try {
            return new ProcessBuilder("/bin/sh", "-c", "test -t 0")
                            .redirectInput(INHERIT)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noShell) {
            return Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
        }
    }

    private String program() {
        String command = exec.text("command");
        if (command.contains("/") || command.contains(File.separator)) {
            return exec.path("command").toString();
        }
        // On Windows, Java would find only an .exe, and many plugins are a .cmd.
        List<String> endings = List.of(environment.getOrDefault("PATHEXT", "").split(";"));
        return Stream.of(environment
                        .getOrDefault("PATH", environment.getOrDefault("Path", ""))
                        .split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .flatMap(folder -> endings.stream().map(ending -> new File(folder, command + ending)))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElse(command);
    }

    private String execInfo(boolean interactive) {
        ObjectNode info = JsonNodeFactory.instance
                .objectNode()
                .put("kind", "ExecCredential")
                .put("apiVersion", exec.text("apiVersion"));
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (exec.flag("provideClusterInfo")) {
            describeCluster(spec.putObject("cluster"));
        }
        return info.toString();
    }

    private void describeCluster(ObjectNode info) {
        Stream.of("server", "tls-server-name", "proxy-url")
                .filter(cluster::has)
                .forEach(field -> info.put(field, cluster.text(field)));
        Stream.of("insecure-skip-tls-verify", "disable-compression")
                .filter(cluster::flag)
                .forEach(field -> info.put(field, true));
        if (cluster.hasPem("certificate-authority")) {
            info.put(
                    "certificate-authority-data",
                    cluster.pem("certificate-authority").bytes());
        }
        info.putNull("config");
        cluster.sections("extensions").stream()
                .filter(extension -> extension.text("name").equals(EXTENSION))
                .forEach(extension -> info.putPOJO("config", extension.fields().get("extension")));
    }

    private byte[] outputOf(ProcessBuilder plugin) {
        try {
            Process process = plugin.start();
            process.getOutputStream().close();
            byte[] output = process.getInputStream().readAllBytes();
            int exitCode = process.onExit().join().exitValue();
            if (exitCode != 0) {
                throw exec.refuse("command", quotedCommand() + " failed with exit code " + exitCode);
            }
            return output;
        } catch (IOException failure) {
            String hint = Text.oneLine(exec.text("installHint").strip(), 1000).replaceFirst("\\.$", "");
            throw exec.refuse(
                    "command",
                    quotedCommand() + " is not installed, or cannot be run" + (hint.isEmpty() ? "" : ". " + hint));
        }
    }

    private Credential credential(Section answer) {
        if (!answer.text("apiVersion").equals(exec.text("apiVersion"))) {
            throw answer.refuse("apiVersion", "the kubeconfig asks for " + Text.quote(exec.text("apiVersion")));
        }
        Section status = answer.section("status");
        boolean certified = status.has("clientCertificateData") || status.has("clientKeyData");
        if (!certified && !status.has("token")) {
            throw answer.refuse("status", "it has neither a token nor a certificate");
        }
        return new Credential(
                status.has("token") ? "Bearer " + status.headerText("token") : null,
                certified
                        ? new ClientCertificate(pem(status, "clientCertificateData"), pem(status, "clientKeyData"))
                        : null,
                expiry(status));
    }

    private static Pem pem(Section status, String field) {
        return new Pem(status, field, status.text(field));
    }

    private static Instant expiry(Section status) {
        try {
            return status.has("expirationTimestamp")
                    ? OffsetDateTime.parse(status.text("expirationTimestamp")).toInstant()
                    : Instant.MAX;
        } catch (DateTimeParseException bad) {
            throw status.refuse("expirationTimestamp", "it is not an RFC 3339 time");
        }
    }

    private String quotedCommand() {
        return Text.quote(exec.text("command"));
    }
}
