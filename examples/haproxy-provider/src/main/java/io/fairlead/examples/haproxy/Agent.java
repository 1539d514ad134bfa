package io.fairlead.examples.haproxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.SSLSocket;

/** Asks the script on HAProxy's host, which has the protocol at its top. */
final class Agent {
    private static final int CONNECT_MS = 3_000;
    private static final int ANSWER_MS = 40_000;

    /** A silent host is waited for only now and then, so that all Services can say so at once. */
    private static final Duration REST = Duration.ofSeconds(10);

    enum Code {
        OK,
        ABSENT,
        TAKEN,
        REFUSED,
        UNREACHABLE
    }

    /** The words are for people, and stay the same while the cause does, since each change is written to the Service. */
    record Answer(Code code, String words) {}

    private final URI where;
    private final Credentials credentials;
    private volatile long restEndsNanos = System.nanoTime();

    Agent(URI where, Credentials credentials) {
        this.where = where;
        this.credentials = credentials;
    }

    Answer ask(String request) {
        String silence = "does not answer. Check the host and its firewall.";
        if (System.nanoTime() - restEndsNanos < 0) {
            return unreachable(silence);
        }
        try (SSLSocket socket = credentials.newSocket()) {
            socket.connect(new InetSocketAddress(where.getHost(), where.getPort()), CONNECT_MS);
            return converse(socket, request);
        } catch (SocketTimeoutException | NoRouteToHostException silent) {
            restEndsNanos = System.nanoTime() + REST.toNanos();
            return unreachable(silence);
        } catch (IOException failure) {
            return unreachable("takes no connection (%s). Start fairlead-haproxy-agent there.".formatted(failure));
        }
    }

    private Answer converse(SSLSocket socket, String request) throws SocketTimeoutException {
        String line;
        try {
            socket.setSoTimeout(CONNECT_MS);
            socket.startHandshake();
            socket.setSoTimeout(ANSWER_MS);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            line = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        } catch (SocketTimeoutException silent) {
            throw silent;
        } catch (IOException closed) {
            line = null;
        }
        String[] parts = (line == null ? "" : line).split(" ", 2);
        String words = parts.length > 1 ? parts[1] : "";
        return switch (parts[0]) {
            case "ok" -> new Answer(Code.OK, "");
            case "absent" -> new Answer(Code.ABSENT, "");
            case "taken" -> new Answer(Code.TAKEN, words + " Choose another port.");
            case "refused" -> new Answer(Code.REFUSED, "HAProxy refuses the change, and keeps what it had. " + words);
            case "down" -> unreachable("finds no HAProxy running. Start it.");
            default ->
                unreachable("gave no answer. Check that the provider's Secret is from its \"keys\", and read its log.");
        };
    }

    private Answer unreachable(String why) {
        return new Answer(Code.UNREACHABLE, "The agent at " + where.getAuthority() + " " + why);
    }
}
