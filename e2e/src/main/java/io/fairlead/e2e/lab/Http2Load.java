package io.fairlead.e2e.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** nghttp2's server in a pod, with a file of 1 MB, and its load generator on the client. */
public final class Http2Load implements AutoCloseable {
    public static final int PORT = 9000;

    private final Lab lab;
    private final Daemon server;

    public Http2Load(Lab lab, Host pod) {
        this.lab = lab;
        Path files = Io.get(() -> Files.createDirectories(Lab.WORK.resolve("h2c")));
        Io.run(() -> Files.write(files.resolve("large"), new byte[1_000_000]));
        server = pod.start(
                "nghttpd", Map.of(), List.of("nghttpd", "--no-tls", "--htdocs=" + files, Integer.toString(PORT)));
        Cluster.eventually().until(() -> !pod.sh("ss -Hltn sport = " + PORT).isBlank());
    }

    /** Each connection fetches the file on a hundred streams at once. Returns h2load's report. */
    public String download(String hostAndPort, int connections, String... flags) {
        return lab.client
                .attempt(Stream.concat(
                                Stream.of(
                                        "h2load",
                                        "-c" + connections,
                                        "-m100",
                                        "-n" + connections * 100,
                                        "http://" + hostAndPort + "/large"),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .output();
    }

    /** How many of the downloads in a report came whole. */
    public static int succeeded(String report) {
        Matcher count = Pattern.compile("(\\d+) succeeded").matcher(report);
        if (!count.find()) {
            throw new IllegalStateException("h2load said: " + report);
        }
        return Integer.parseInt(count.group(1));
    }

    @Override
    public void close() {
        server.kill();
    }
}
