package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.link.Capture;
import io.fairlead.speaker.link.FrameCodec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The ARP and NDP frames that reach a machine, and a way to send any frame from it. */
public final class Sniffer implements AutoCloseable {
    public record Heard(long atNanos, Frame frame) {}

    private final BlockingQueue<Heard> heard = new LinkedBlockingQueue<>(500_000);
    private final Capture capture;
    private final Host host;
    private final Mac mac;

    public Sniffer(Host host) {
        this.host = host;
        this.mac = host.mac();
        this.capture = host.call(() -> new Capture("eth0", mac, "arp or icmp6", 1 << 23, bytes -> {
            long now = System.nanoTime();
            Frame frame = FrameCodec.decode(bytes);
            if (frame != null) {
                heard.offer(new Heard(now, frame));
            }
        }));
    }

    /** The frames so far in which a machine says that it has the address. */
    public List<Heard> claims(Ip address) {
        return all().stream()
                .filter(each -> each.frame.kind() != Frame.Kind.ASK
                        && each.frame.subject().equals(address))
                .toList();
    }

    public List<Heard> all() {
        return List.copyOf(heard);
    }

    public void clear() {
        heard.clear();
    }

    public void send(byte[] frame) {
        capture.send(frame);
    }

    public byte[] question(Ip address) {
        return FrameCodec.encode(
                new Frame(Frame.Kind.ASK, mac, Mac.BROADCAST, address, host.address(address.family()), null));
    }

    /** Asks once, and returns the sender of each answer. */
    public List<Mac> whoHas(Ip address) {
        return whoHas(address, question(address));
    }

    public List<Mac> whoHas(Ip address, byte[] question) {
        long asked = System.nanoTime();
        send(question);
        Io.pause(Duration.ofMillis(250));
        return claims(address).stream()
                .filter(each -> each.atNanos > asked
                        && each.frame.kind() == Frame.Kind.ANSWER
                        && each.frame.to().equals(mac))
                .map(each -> each.frame.from())
                .toList();
    }

    /** Asks once, and returns how long the answer took. What was heard before is dropped. */
    public Duration roundTrip(Ip address) {
        byte[] question = question(address);
        long asked = System.nanoTime();
        long deadline = asked + SECONDS.toNanos(5);
        send(question);
        while (true) {
            Heard next = requireNonNull(
                    Io.get(() -> heard.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)),
                    "no answer for " + address);
            if (next.frame.kind() == Frame.Kind.ANSWER
                    && next.frame.subject().equals(address)
                    && next.atNanos > asked) {
                return Duration.ofNanos(next.atNanos - asked);
            }
        }
    }

    @Override
    public void close() {
        capture.close();
    }
}
