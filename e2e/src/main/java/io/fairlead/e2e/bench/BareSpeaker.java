package io.fairlead.e2e.bench;

import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Watches;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Timing;
import io.fairlead.speaker.link.Capture;
import io.fairlead.speaker.link.FrameCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The least that any speaker must do: watch the claims, and ping its partners. It keeps no claim, and looks into no reply.
 * The arguments are a MAC and an address for itself, and then for each partner.
 */
public final class BareSpeaker {
    private BareSpeaker() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Mac own = Mac.parse(args[0]);
        List<byte[]> pings = new ArrayList<>();
        for (int next = 2; next < args.length; next += 2) {
            pings.add(FrameCodec.encode(new Frame(
                    Frame.Kind.PING, own, Mac.parse(args[next]), Ip.parse(args[next + 1]), Ip.parse(args[1]), null)));
        }
        Capture replies = new Capture("eth0", own, "icmp", 1 << 17, _ -> {});
        Watches watches = new Watches(Clusters.connect());
        watches.add(AddressClaim.class, _ -> {}, _ -> {});
        watches.synced().join();
        System.out.println(Baselines.WATCHING);
        while (true) {
            pings.forEach(replies::send);
            Thread.sleep(Timing.DEFAULT.pingIntervalMs());
        }
    }
}
