package io.fairlead.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A blocking socket with just enough HTTP/1 to show exactly what was sent. */
final class Wire implements AutoCloseable {
    /** {@code body} has its chunks joined, and any trailers after it in square brackets. */
    record Message(String head, String body) {
        int status() {
            return Integer.parseInt(head.substring(9, 12));
        }

        String header(String name) {
            Matcher line = Pattern.compile("(?im)^" + name + ": *([^\r]*)").matcher(head);
            return line.find() ? line.group(1) : null;
        }
    }

    final Socket socket;
    final InputStream in;

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(20_000);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** A {@code |} stands for CR LF. */
    Wire send(String text) throws IOException {
        socket.getOutputStream().write(text.replace("|", "\r\n").getBytes(ISO_8859_1));
        return this;
    }

    /** Writes until {@code total} bytes have gone or the connection breaks, counting as it goes. */
    void flood(long total, AtomicLong sent) throws IOException {
        byte[] block = new byte[64 << 10];
        while (sent.get() < total) {
            socket.getOutputStream().write(block);
            sent.addAndGet(block.length);
        }
    }

    Wire request(String path) throws IOException {
        return send("GET " + path + " HTTP/1.1|Host: shop||");
    }

    Message get(String path) throws IOException {
        return request(path).message();
    }

    String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException("after \"" + line + "\"");
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    String bytes(int count) throws IOException {
        byte[] bytes = new byte[count];
        new DataInputStream(in).readFully(bytes);
        return new String(bytes, ISO_8859_1);
    }

    String rest() throws IOException {
        return new String(in.readAllBytes(), ISO_8859_1);
    }

    Message head() throws IOException {
        StringBuilder head = new StringBuilder();
        for (String line = line(); !line.isEmpty(); line = line()) {
            head.append(line).append("\r\n");
        }
        return new Message(head.toString(), "");
    }

    Message message() throws IOException {
        Message start = head();
        if (start.header("transfer-encoding") == null) {
            return new Message(
                    start.head(), bytes(Integer.parseInt(requireNonNullElse(start.header("content-length"), "0"))));
        }
        StringBuilder body = new StringBuilder();
        for (String chunk = chunk(); !chunk.isEmpty(); chunk = chunk()) {
            body.append(chunk);
        }
        String trailers = head().head().strip();
        return new Message(start.head(), body + (trailers.isEmpty() ? "" : "[" + trailers + "]"));
    }

    String chunk() throws IOException {
        String chunk = bytes(Integer.parseInt(line(), 16));
        if (!chunk.isEmpty()) {
            line();
        }
        return chunk;
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
