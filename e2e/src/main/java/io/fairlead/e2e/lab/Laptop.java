package io.fairlead.e2e.lab;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The lab's client as a user's machine: it runs the fairlead command with no privilege at all. */
public record Laptop(Host host) {
    public static final String FAIRLEAD = Lab.CHECKOUT.resolve("bin/fairlead").toString();

    private static List<String> command(String... args) {
        return Stream.concat(
                        Stream.of("setpriv", "--no-new-privs", "--inh-caps=-all", "--bounding-set=-all", FAIRLEAD),
                        Stream.of(args))
                .toList();
    }

    public Host.Result run(String... args) {
        return host.attempt(command(args).toArray(String[]::new));
    }

    public Daemon start(String... args) {
        return host.start(args[0], Map.of(), command(args));
    }

    /** The answers to this many requests, sent on one connection if the server allows. A failure adds no line. */
    public List<String> fetch(String hostAndPort, int times, String... curlFlags) {
        return host.attempt(Stream.concat(
                                Stream.of(
                                        "curl",
                                        "--silent",
                                        "--fail",
                                        "--max-time",
                                        "20",
                                        "http://" + hostAndPort + "/?[1-" + times + "]"),
                                Stream.of(curlFlags))
                        .toArray(String[]::new))
                .output()
                .lines()
                .toList();
    }
}
