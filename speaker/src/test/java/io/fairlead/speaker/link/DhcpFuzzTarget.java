package io.fairlead.speaker.link;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.speaker.dhcp.DhcpCodec;
import io.fairlead.speaker.dhcp.DhcpLeaseClient;
import io.fairlead.speaker.dhcp.DhcpPart;
import io.fairlead.speaker.dhcp.Reply;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Random;

/** Feeds any bytes to a client that is waiting for an ACK. Nothing may throw, and it must take no address but the accepted one. */
public final class DhcpFuzzTarget {
    private static final Link LINK =
            new Link("eth0", new Mac(11), List.of(Subnet.parse("192.0.2.11/24")), true, List.of());
    private static final DhcpLeaseSpec SPEC = new DhcpLeaseSpec(
            new DhcpLeaseSpec.Owner("default/web", "home", null, null),
            DhcpCodecTest.CLIENT.toString(),
            "web",
            null,
            null,
            "node",
            List.of(),
            new DhcpLeaseSpec.Verdict(DhcpCodecTest.ADDRESS.toString(), DhcpLeaseSpec.Answer.Take, null, null),
            false);

    private DhcpFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (DhcpCodec.decode(bytes).isEmpty()) {
            return;
        }
        DhcpLeaseClient client = new DhcpLeaseClient(SPEC, new Random(1));
        client.assign(new DhcpPart(LINK, DhcpPart.Role.KEEPER, true), 0);
        int transaction = client.step(0, false).orElseThrow().transaction();
        client.received(
                new Reply(
                        Reply.Kind.OFFER,
                        transaction,
                        DhcpCodecTest.CLIENT,
                        DhcpCodecTest.ROUTER,
                        DhcpCodecTest.SERVER,
                        DhcpCodecTest.ADDRESS,
                        60,
                        0,
                        0),
                0);
        client.step(0, false);
        byte[] answer = bytes.clone();
        Unpooled.wrappedBuffer(answer).setInt(DhcpCodecTest.TRANSACTION_AT, transaction);
        DhcpCodec.decode(answer).ifPresent(reply -> client.received(reply, 0));
        if (!client.address().orElse(DhcpCodecTest.ADDRESS).equals(DhcpCodecTest.ADDRESS) || client.dueMs(0) < 1000) {
            throw new AssertionError("it took another address, or would not rest: " + client.status("node"));
        }
        client.step(client.dueMs(0), false).ifPresent(query -> DhcpCodec.encode(query, LINK.mac()));
    }
}
