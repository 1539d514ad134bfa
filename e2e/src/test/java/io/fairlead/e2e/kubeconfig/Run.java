package io.fairlead.e2e.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.e2e.lab.Io;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A process that has ended. Of this JVM's environment it had only the PATH. */
record Run(int exitCode, String output) {
    static Run of(Path folder, Map<String, String> environment, String input, String... command) {
        return Io.get(() -> {
            Path output = Files.createTempFile(folder, "output", "");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
            builder.environment().put("HOME", folder.toString());
            builder.environment().putAll(environment);
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            if (!process.waitFor(Duration.ofMinutes(2))) {
                process.destroyForcibly();
                throw new IllegalStateException(String.join(" ", command) + " did not end");
            }
            return new Run(process.exitValue(), new String(Files.readAllBytes(output), UTF_8));
        });
    }
}
