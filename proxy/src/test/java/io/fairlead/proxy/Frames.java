package io.fairlead.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** Just enough HTTP/2 on a blocking socket to send exactly the frames that a test wants. */
record Frames(Wire wire) {
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int RESET = 3;
    static final int SETTINGS = 4;
    static final int PING = 6;
    static final int GOAWAY = 7;
    static final int WINDOW_UPDATE = 8;
    static final int END_STREAM = 1;
    static final int END_HEADERS = 4;

    private static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";

    @SuppressWarnings("ArrayRecordComponent") // No two frames are compared.
    record Frame(int type, int flags, int stream, byte[] payload) {
        int number() {
            return ByteBuffer.wrap(payload).getInt();
        }
    }

    static Frames client(Wire wire) throws IOException {
        return new Frames(wire.send(PREFACE)).send(SETTINGS, 0, 0);
    }

    static Frames pod(Wire wire) throws IOException {
        wire.bytes(PREFACE.length());
        return new Frames(wire).send(SETTINGS, 0, 0).send(SETTINGS, 1, 0);
    }

    Frames send(int type, int flags, int stream, byte... payload) throws IOException {
        wire.socket
                .getOutputStream()
                .write(ByteBuffer.allocate(9 + payload.length)
                        .putInt(payload.length << 8 | type)
                        .put((byte) flags)
                        .putInt(stream)
                        .put(payload)
                        .array());
        return this;
    }

    Frames numbers(int type, int stream, int... numbers) throws IOException {
        ByteBuffer payload = ByteBuffer.allocate(4 * numbers.length);
        payload.asIntBuffer().put(numbers);
        return send(type, 0, stream, payload.array());
    }

    /** Begins a POST of the path /. */
    Frames request(int stream, int flags) throws IOException {
        return send(HEADERS, END_HEADERS | flags, stream, "\u0083\u0086\u0084".getBytes(ISO_8859_1));
    }

    /** Begins an answer with the status 200. */
    Frames respond(int stream, int flags) throws IOException {
        return send(HEADERS, END_HEADERS | flags, stream, (byte) 0x88);
    }

    Frame next(int type) throws IOException {
        return next(frame -> frame.type() == type);
    }

    /** Skips all frames before the wanted one. */
    Frame next(Predicate<Frame> wanted) throws IOException {
        var in = new DataInputStream(wire.in);
        while (true) {
            int start = in.readInt();
            Frame frame = new Frame(start & 0xff, in.readUnsignedByte(), in.readInt(), in.readNBytes(start >>> 8));
            if (wanted.test(frame)) {
                return frame;
            }
        }
    }
}
