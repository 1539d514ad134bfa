package io.fairlead.e2e.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLSocket;

/** An HTTP and SOCKS 5 proxy. Whatever host it is asked for, it dials that port on loopback. */
public final class StandInProxy implements AutoCloseable {
    /** The answer goes to the client, and {@code passedOn} to the server. */
    private record Request(String protocol, String login, String host, int port, String answer, String passedOn) {}

    private final ServerSocket listener;
    private final boolean socksLogin;
    private final Map<Integer, String> waysBySourcePort = new ConcurrentHashMap<>();

    public StandInProxy(ServerSocket listener, boolean socksLogin) {
        this.socksLogin = socksLogin;
        this.listener = listener;
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Thread.startVirtualThread(() -> serve(client));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How each connection was asked for, such as "socks5 user:password to host", by the port that it left from. */
    public Map<Integer, String> ways() {
        return waysBySourcePort;
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(client.getInputStream());
            int first = in.readUnsignedByte();
            Request request = first == 5
                    ? socks(in, client.getOutputStream())
                    : http(client instanceof SSLSocket ? "https" : "http", first, in);
            try (Socket server = new Socket(InetAddress.ofLiteral("127.0.0.1"), request.port)) {
                server.setTcpNoDelay(true);
                waysBySourcePort.put(server.getLocalPort(), request.protocol + request.login + " to " + request.host);
                client.getOutputStream().write(request.answer.getBytes(UTF_8));
                server.getOutputStream().write(request.passedOn.getBytes(UTF_8));
                Thread.startVirtualThread(() -> carry(client, server));
                carry(server, client);
            }
        } catch (IOException ended) {
            // The client sees its connection close.
        }
    }

    private static Request http(String protocol, int first, DataInputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(first);
        while (!bytes.toString(UTF_8).endsWith("\r\n\r\n")) {
            bytes.write(in.readUnsignedByte());
        }
        String head = bytes.toString(UTF_8);
        String login = head.lines()
                .filter(line -> line.startsWith("Proxy-Authorization: Basic "))
                .map(line -> " " + new String(Base64.getDecoder().decode(line.split(" ", -1)[2]), UTF_8))
                .findFirst()
                .orElse("");
        boolean tunnel = head.startsWith("CONNECT ");
        URI target = URI.create((tunnel ? "//" : "") + head.split(" ", -1)[1]);
        return new Request(
                protocol,
                login,
                target.getHost(),
                target.getPort(),
                tunnel ? "HTTP/1.1 200 OK\r\n\r\n" : "",
                tunnel ? "" : head);
    }

    private Request socks(DataInputStream in, OutputStream out) throws IOException {
        in.skipNBytes(in.readUnsignedByte());
        out.write(new byte[] {5, (byte) (socksLogin ? 2 : 0)});
        String login = "";
        if (socksLogin) {
            in.skipNBytes(1);
            login = " " + counted(in) + ":" + counted(in);
            out.write(new byte[] {1, 0});
        }
        in.skipNBytes(3);
        boolean named = in.readUnsignedByte() == 3;
        String host =
                named ? counted(in) : InetAddress.getByAddress(in.readNBytes(4)).getHostAddress();
        String granted = "\5\0\0\1\0\0\0\0\0\0";
        return new Request("socks5", login, host, in.readUnsignedShort(), granted, "");
    }

    private static String counted(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }

    private static void carry(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Closing one side ends the other direction too.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
