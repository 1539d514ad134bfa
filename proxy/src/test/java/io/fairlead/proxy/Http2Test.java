package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static io.fairlead.proxy.Frames.DATA;
import static io.fairlead.proxy.Frames.END_STREAM;
import static io.fairlead.proxy.Frames.GOAWAY;
import static io.fairlead.proxy.Frames.HEADERS;
import static io.fairlead.proxy.Frames.PING;
import static io.fairlead.proxy.Frames.RESET;
import static io.fairlead.proxy.Frames.WINDOW_UPDATE;
import static io.fairlead.proxy.Rig.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.proxy.Frames.Frame;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.handler.codec.http2.Http2Error;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** HTTP/2 frame by frame, with the test as both the client and the pod. */
class Http2Test {
    private static final int FRAME_BYTES = 16 << 10;
    private static final int CANCEL = (int) Http2Error.CANCEL.code();

    @RegisterExtension
    final Rig rig = new Rig();

    private final BlockingQueue<Frames> links = new LinkedBlockingQueue<>();

    private Frames client() throws IOException {
        FakePod pod = rig.pod("a", wire -> {
            links.add(Frames.pod(wire));
            new CountDownLatch(1).await();
        });
        return Frames.client(rig.connect(rig.serve(HTTP, pod.backend())));
    }

    /** Returns the pod's end, once a request has reached it. */
    private Frames pod() throws Exception {
        Frames pod = links.poll(20, SECONDS);
        pod.next(HEADERS);
        return pod;
    }

    /** Returns once the balancer has dealt with all that was sent, and fails if it ends the connection first. */
    private static void assertStillServed(Frames end) throws IOException {
        end.send(PING, 0, 0, new byte[8]);
        assertThat(end.next(frame -> frame.type() == PING || frame.type() == GOAWAY)
                        .type())
                .isEqualTo(PING);
    }

    @Test
    void aPodsResetFollowsItsDataAndKeepsItsCode() throws Exception {
        Frames client = client().request(1, END_STREAM);
        pod().respond(1, 0).send(DATA, 0, 1, (byte) 7).numbers(RESET, 1, 11);
        assertThat(client.next(DATA).payload()).containsExactly(7);
        assertThat(client.next(RESET).number()).isEqualTo(11);
    }

    @Test
    void aStreamThatALeavingPodNeverBeganIsRefused() throws Exception {
        Frames client = client().request(1, END_STREAM);
        pod().numbers(GOAWAY, 0, 0, 0);
        assertThat((long) client.next(RESET).number()).isEqualTo(Http2Error.REFUSED_STREAM.code());
        assertThat(rig.rejected(Rejection.POD_FAILED)).isZero();
    }

    @Test
    void aPodThatSendsDataBeforeHeadersHasFailed() throws Exception {
        Frames client = client().request(1, END_STREAM);
        pod().send(DATA, 0, 1, (byte) 7);
        assertThat(client.next(frame -> frame.stream() == 1).type()).isEqualTo(HEADERS);
        assertThat(rig.rejected(Rejection.POD_FAILED)).isOne();
    }

    @Test
    void anEarlyAnswerEndsTheUploadAndFramesOnTheirWayDoNoHarm() throws Exception {
        Frames client = client().request(1, 0);
        Frames pod = pod().respond(1, END_STREAM);
        assertThat(client.next(HEADERS).flags() & END_STREAM).isOne();
        assertThat(client.next(RESET).number()).isZero();
        assertThat(pod.next(RESET).number()).isEqualTo(CANCEL);
        for (int i = 0; i < 300; i++) {
            client.send(DATA, 0, 1, (byte) 7);
        }
        assertStillServed(client);
    }

    @Test
    void aClientMayCancelHundredsOfStalledDownloads() throws Exception {
        // A window of nothing for every stream.
        Frames client = client().send(Frames.SETTINGS, 0, 0, new byte[] {0, 4, 0, 0, 0, 0});
        Frames pod = null;
        for (int stream = 1; stream < 500; stream += 2) {
            client.request(stream, END_STREAM);
            if (pod == null) {
                pod = pod();
            } else {
                pod.next(HEADERS);
            }
            assertStillServed(pod.respond(stream, 0).send(DATA, 0, stream, (byte) 7));
            client.numbers(RESET, stream, CANCEL);
            assertThat(pod.next(RESET).stream()).isEqualTo(stream);
        }
        assertStillServed(client);
    }

    @Test
    void aFloodOfResetsEndsTheConnection() throws Exception {
        Frames client = Frames.client(rig.connect(
                rig.serve(HTTP, rig.pod("a", wire -> wire.rest()).backend())));
        for (int stream = 1; stream <= 4001; stream += 2) {
            client.request(stream, 0).numbers(RESET, stream, CANCEL);
        }
        assertThat(client.next(GOAWAY).payload()[7]).isEqualTo((byte) Http2Error.ENHANCE_YOUR_CALM.code());
    }

    @Test
    void aClientThatOverrunsItsWindowLosesThatStream() throws Exception {
        Frames client = client().request(1, 0);
        pod();
        // The pod's own window takes the first 64 KiB, which lets the client's grow once at most.
        for (int i = 0; i < 16; i++) {
            client.send(DATA, 0, 1, new byte[FRAME_BYTES]);
        }
        assertThat((long) client.next(RESET).number()).isEqualTo(Http2Error.FLOW_CONTROL_ERROR.code());
        assertThat(rig.rejected(Rejection.BAD_REQUEST)).isOne();
        assertStillServed(client);
    }

    /** Passes a frame at a time, and returns the most that the sender was ever allowed to send. */
    private static int largestWindow(Frames sender, Frames receiver, int window) throws IOException {
        receiver.numbers(WINDOW_UPDATE, 0, 1 << 30).numbers(WINDOW_UPDATE, 1, 1 << 30);
        int[] left = {window};
        int largest = window;
        for (int i = 0; i < 64; i++) {
            sender.send(DATA, 0, 1, new byte[FRAME_BYTES]);
            left[0] -= FRAME_BYTES;
            for (int got = 0; got < FRAME_BYTES; ) {
                got += receiver.next(DATA).payload().length;
            }
            do {
                sender.send(PING, 0, 0, new byte[8]).next((Frame frame) -> {
                    left[0] += frame.type() == WINDOW_UPDATE && frame.stream() == 1 ? frame.number() : 0;
                    return frame.type() == PING;
                });
            } while (left[0] < FRAME_BYTES);
            largest = Math.max(largest, left[0]);
        }
        return largest;
    }

    @Test
    void windowsGrowOnLoansThatEndWithTheStream() throws Exception {
        Frames client = client().request(1, 0);
        Frames pod = pod().respond(1, 0);
        int upload = largestWindow(client, pod, 65_535);
        int download = largestWindow(pod, client, Limits.POD_STREAM_WINDOW_BYTES);
        assertThat(upload).isGreaterThan(65_535);
        assertThat(download).isBetween(2 * Limits.POD_STREAM_WINDOW_BYTES, Limits.LARGEST_POD_WINDOW_BYTES);
        assertThat(rig.balancer().bufferedBytes()).isPositive();
        client.numbers(RESET, 1, CANCEL);
        eventually(() -> assertThat(rig.balancer().bufferedBytes()).isZero());
    }

    @Test
    void windowsDoNotGrowWhenTheBudgetHasNoRoom() throws Exception {
        rig.limits = new Limits(100, 0, 60_000, 10, rig.limits.timeouts());
        Frames client = client().request(1, 0);
        Frames pod = pod().respond(1, 0);
        assertThat(largestWindow(client, pod, 65_535)).isEqualTo(65_535);
        assertThat(largestWindow(pod, client, Limits.POD_STREAM_WINDOW_BYTES))
                .isEqualTo(Limits.POD_STREAM_WINDOW_BYTES);
    }
}
