package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's HTTP client knows only plain HTTP proxies. This poses as one on loopback, and carries the bytes on to a
 * SOCKS or HTTPS proxy. TLS still runs from the client to the server.
 */
final class ProxyRelay implements AutoCloseable {
    private static final int PATIENCE_MS = 10_000;
    private static final int LONGEST_HEAD = 65_536;
    private static final int BLANK_LINE = 0x0d0a0d0a;

    private final OutboundProxy outbound;
    private final SSLSocketFactory tls;
    private final String tlsName;
    private final ServerSocket listener;

    ProxyRelay(OutboundProxy outbound, SSLSocketFactory tls, String tlsName) {
        this.outbound = outbound;
        this.tls = tls;
        this.tlsName = tlsName;
        try {
            listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        String login = outbound.proxy.login();
        if (outbound.isSocks() && login != null) {
            // The JDK sends each character as one byte, where kubectl sends UTF-8.
            offerSocksLogin(new String(login.getBytes(UTF_8), ISO_8859_1).split(":", 2), outbound.proxy.port());
        }
        Thread.startVirtualThread(this::acceptAll);
    }

    /** The JDK's SOCKS client asks only the default authenticator. */
    private static void offerSocksLogin(String[] login, int port) {
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return "SOCKS5".equals(getRequestingProtocol()) && getRequestingPort() == port
                        ? new PasswordAuthentication(login[0], login[1].toCharArray())
                        : null;
            }
        });
    }

    InetSocketAddress address() {
        return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> serve(client));
            } catch (IOException closedOrOutOfFiles) {
                LockSupport.parkNanos(MILLISECONDS.toNanos(100));
            }
        }
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            client.setSoTimeout(PATIENCE_MS);
            String head = readHead(client.getInputStream());
            if (outbound.isSocks() && !knowsTheSecret(head)) {
                return;
            }
            try (Socket far = dial(head)) {
                if (outbound.isSocks() && head.startsWith("CONNECT ")) {
                    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
                } else {
                    far.getOutputStream().write(head.getBytes(ISO_8859_1));
                }
                client.setSoTimeout(0);
                Thread.startVirtualThread(() -> carry(client, far));
                carry(far, client);
            }
        } catch (IOException ended) {
            // The client sees its connection close.
        }
    }

    private boolean knowsTheSecret(String head) {
        byte[] expected = ("Proxy-Authorization: " + outbound.authorization).getBytes(ISO_8859_1);
        return head.lines().anyMatch(line -> MessageDigest.isEqual(expected, line.getBytes(ISO_8859_1)));
    }

    private Socket dial(String head) throws IOException {
        InetSocketAddress proxy = new InetSocketAddress(outbound.proxy.host(), outbound.proxy.port());
        Socket socket = new Socket(outbound.isSocks() ? new Proxy(Proxy.Type.SOCKS, proxy) : Proxy.NO_PROXY);
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            if (outbound.isSocks()) {
                socket.connect(target(head), PATIENCE_MS);
                return socket;
            }
            socket.connect(proxy, PATIENCE_MS);
            return secure(socket);
        } catch (IOException failure) {
            outbound.warnOnce(failure);
            socket.close();
            throw failure;
        }
    }

    /** Unresolved, since perhaps only the proxy knows the name. */
    private static InetSocketAddress target(String head) throws IOException {
        Url url = Url.parse(head.split(" ", 3)[1]).orElseThrow(() -> new IOException("the request names no host"));
        return InetSocketAddress.createUnresolved(url.host(), url.port());
    }

    private Socket secure(Socket socket) throws IOException {
        SSLSocket secured = (SSLSocket) tls.createSocket(socket, tlsName, socket.getPort(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        secured.setSoTimeout(PATIENCE_MS);
        secured.startHandshake();
        secured.setSoTimeout(0);
        return secured;
    }

    private static String readHead(InputStream in) throws IOException {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        for (int lastFour = 0; lastFour != BLANK_LINE; ) {
            int next = in.read();
            if (next < 0 || head.size() == LONGEST_HEAD) {
                throw new EOFException();
            }
            head.write(next);
            lastFour = (lastFour << 8) | next;
        }
        return head.toString(ISO_8859_1);
    }

    private static void carry(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Closing one side ends the other direction too.
        }
    }

    /** Connections that are open go on. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
