package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A background process with a log file. The kernel kills it when this JVM ends, however that comes about. */
public final class Daemon implements AutoCloseable {
    // The parent-death signal follows the thread that forked, so one lasting thread forks them all.
    private static final ExecutorService FORKER =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    private static final Set<Daemon> RUNNING = ConcurrentHashMap.newKeySet();
    private static final Set<String> LOGS_IN_USE = ConcurrentHashMap.newKeySet();

    private final Process process;
    private final Path log;
    private volatile long logStart;
    private ProcessHandle program;

    Daemon(String name, Map<String, String> environment, List<String> command) {
        log = Lab.LOGS.resolve(name + ".log");
        if (LOGS_IN_USE.add(name)) {
            Io.run(() -> Files.deleteIfExists(log));
        }
        logStart = log.toFile().length();
        process = launch(environment, command, ProcessBuilder.Redirect.appendTo(log.toFile()));
        program = process.toHandle();
        RUNNING.add(this);
    }

    /** For a sandbox that stays as the program's parent. From now on the program is what is measured and signalled. */
    Daemon followChild(String name) {
        program = await().alias(name + " to start, with its log in " + log)
                .atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(
                        () -> process.children()
                                .filter(child ->
                                        child.info().command().orElse("").endsWith("/" + name))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return this;
    }

    static Process launch(Map<String, String> environment, List<String> command, ProcessBuilder.Redirect output) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("setpriv", "--pdeathsig", "KILL"), command.stream())
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(output);
        isolate(builder.environment());
        builder.environment().putAll(environment);
        return Io.get(() -> FORKER.submit(builder::start).get());
    }

    /** Points a process at the lab's cluster, and keeps its caches out of the user's home. */
    public static void isolate(Map<String, String> environment) {
        environment
                .keySet()
                .removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy") || name.startsWith("KUBERNETES_"));
        environment.put("KUBECONFIG", ControlPlane.ADMIN_KUBECONFIG.toString());
        environment.put(RoleRuntime.VARIABLE, RoleRuntime.CHOSEN.value());
        environment.put("KUBECACHEDIR", Lab.WORK.resolve("kubectl").toString());
        environment.put("XDG_CACHE_HOME", Lab.WORK.resolve("cache").toString());
    }

    /** From now on, what the running processes have logged so far matches nothing. */
    public static void forgetLogs() {
        RUNNING.forEach(daemon -> daemon.logStart = daemon.log.toFile().length());
    }

    static void killAll() {
        List.copyOf(RUNNING).forEach(Daemon::kill);
    }

    public long pid() {
        return program.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    Path logFile() {
        return log;
    }

    /** What this process has written in this test. Earlier lines, and earlier processes of its name, are above it in the file. */
    public String log() {
        byte[] all = Io.get(() -> Files.readAllBytes(log));
        return new String(all, (int) logStart, all.length - (int) logStart, UTF_8);
    }

    public Daemon awaitLog(String text) {
        await().alias("\"" + text + "\" in " + log)
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> {
                    boolean ended = !process.isAlive();
                    boolean found = log().contains(text);
                    if (ended && !found) {
                        throw new IllegalStateException(log.getFileName() + " ended with:\n" + log());
                    }
                    return found;
                });
        return this;
    }

    /** Resident memory, in MB. */
    public double residentMb() {
        return memoryMb("VmRSS");
    }

    /** The part of that which the kernel can neither share nor drop. */
    public double anonymousMb() {
        return memoryMb("RssAnon");
    }

    public double peakResidentMb() {
        return memoryMb("VmHWM");
    }

    private double memoryMb(String field) {
        String status = Io.get(() -> Files.readString(Path.of("/proc/" + pid() + "/status")));
        return Long.parseLong(status.replaceAll("(?s).*" + field + ":\\s*(\\d+).*", "$1")) * 1024 / 1e6;
    }

    /**
     * What is left of a JVM's heap after a full collection, in MB. The native program cannot be asked that, so for it
     * this is all of its own memory.
     */
    public double keptMb() {
        if (program.info().command().orElseThrow().endsWith("/" + RoleRuntime.NATIVE.processName())) {
            return anonymousMb();
        }
        String histogram = Host.CONTROL.run(
                System.getProperty("java.home") + "/bin/jcmd", Long.toString(pid()), "GC.class_histogram");
        return Long.parseLong(histogram.replaceAll("(?s).*Total\\s+\\d+\\s+(\\d+).*", "$1")) / 1e6;
    }

    public Duration cpuTime() {
        return program.info().totalCpuDuration().orElseThrow();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int stop() {
        program.destroy();
        RUNNING.remove(this);
        return Io.get(process::waitFor);
    }

    public void kill() {
        program.destroyForcibly();
        Io.run(process::waitFor);
        RUNNING.remove(this);
    }

    @Override
    public void close() {
        kill();
    }
}
