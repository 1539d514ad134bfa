package io.fairlead.examples.haproxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;

/** A real HAProxy and the agent, on loopback, with their files in one folder. */
final class HaproxyHost {
    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final String AGENT =
            Path.of("host/fairlead-haproxy-agent").toAbsolutePath().toString();
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(10_000 + new Random().nextInt(9_000));

    final Path mainConfig;
    final Path services;
    private final Path folder;
    private final int agentPort = freePort();
    private Process haproxy;
    private Process agent;

    HaproxyHost(Path folder) throws Exception {
        this.folder = folder;
        services = Files.createDirectory(folder.resolve("fairlead"));
        Files.copy(Path.of("host/defaults.cfg"), services.resolve("defaults.cfg"));
        // As Debian's has it, with defaults for HTTP that the Services must not inherit.
        mainConfig = Files.writeString(folder.resolve("haproxy.cfg"), """
                global
                  maxconn 200
                  stats socket %s/admin.sock
                defaults
                  mode http
                  timeout client 1ms
                """.formatted(folder));
        makeKeys("secret");
        startHaproxy();
        startAgent();
    }

    /** Below the range from which the kernel gives ports to clients, which could take it meanwhile. */
    static int freePort() {
        for (int port = NEXT_PORT.getAndIncrement(); ; port = NEXT_PORT.getAndIncrement()) {
            try (ServerSocket free = new ServerSocket(port, 1, LOOPBACK)) {
                return free.getLocalPort();
            } catch (IOException taken) {
                assertThat(port).isLessThan(30_000);
            }
        }
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1));
    }

    static boolean listens(int port) {
        try (Socket socket = new Socket(LOOPBACK, port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    /** The agent trusts the new ones once it has started again. */
    Path makeKeys(String name) throws Exception {
        assertThat(start(AGENT, "keys", folder.resolve(name).toString()).waitFor())
                .isZero();
        return folder.resolve(name);
    }

    Map<String, String> settings() {
        return Map.of(
                "HAPROXY_ADDRESSES",
                "127.0.0.1",
                "HAPROXY_AGENT",
                "127.0.0.1:" + agentPort,
                "HAPROXY_CREDENTIALS",
                folder.resolve("secret").toString());
    }

    void startHaproxy() throws IOException {
        Path master = folder.resolve("master.sock");
        Files.deleteIfExists(master);
        haproxy = start(
                "haproxy",
                "-W",
                "-db",
                "-f",
                mainConfig.toString(),
                "-f",
                services.toString(),
                "-S",
                master.toString());
        String ask = "echo '@1 show backend' | socat -t 5 - UNIX-CONNECT:$HAPROXY_MASTER | grep -q '^#'";
        eventually().until(() -> start("sh", "-c", ask).waitFor() == 0);
    }

    void startAgent() throws IOException {
        agent = start(AGENT, "listen");
        eventually().until(() -> listens(agentPort));
    }

    void stopHaproxy() throws InterruptedException {
        haproxy.destroy();
        haproxy.waitFor();
    }

    void stopAgent() throws InterruptedException {
        agent.destroy();
        agent.waitFor();
    }

    private Process start(String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().put("FAIRLEAD_DIR", services.toString());
        builder.environment().put("FAIRLEAD_LISTEN", agentPort + ",bind=127.0.0.1");
        builder.environment().put("HAPROXY_CONFIG", mainConfig.toString());
        builder.environment().put("HAPROXY_MASTER", folder + "/master.sock");
        return builder.start();
    }

    /** Prints what the programs logged. */
    void stop() throws Exception {
        stopAgent();
        stopHaproxy();
        System.out.println(Files.readString(folder.resolve("log")));
    }
}
