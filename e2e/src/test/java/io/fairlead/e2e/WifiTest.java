package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Dmz;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No radio is at hand. A veth gets a radio's type in the speaker's sysfs, and a filter takes the firmware's place. */
class WifiTest extends LabTest {
    private final Host node = lab.node("node1");

    private boolean isPromiscuous(String link) {
        return !node.run("ip", "-details", "link", "show", link).contains("promiscuity 0 ");
    }

    /** As brcmfmac's does. The node has no address on this segment, so every question is for a foreign one. */
    private void runFirmware() {
        String filter = """
                table bridge firmware {
                  chain answers {
                    type filter hook forward priority 0
                    oifname "dmz-node1" arp operation request drop
                    oifname "dmz-node1" icmpv6 type nd-neighbor-solicit drop
                  }
                }""";
        Host.CONTROL.run(
                "nft",
                "add table bridge firmware; delete table bridge firmware\n" + (isPromiscuous(Dmz.LINK) ? "" : filter));
    }

    private void makeWireless() {
        Host.CONTROL.sh("""
                echo DEVTYPE=wlan > %1$s
                nsenter --target %2$d --mount mount --bind %1$s /sys/class/net/dmz0/uevent
                """.formatted(
                        Lab.WORK.resolve("uevent"), lab.fairlead.speaker(node).pid()));
        // Any change has the speaker look at its links again.
        node.sh("ip link set dmz0 mtu 1400");
    }

    private static byte[] sentTo(Mac mac, byte[] frame) {
        System.arraycopy(HexFormat.ofDelimiter(":").parseHex(mac.toString()), 0, frame, 0, 6);
        return frame;
    }

    @Test
    void aWirelessLinkHearsQuestionsForItsAddressesAndIgnoresThoseSentToOthers() {
        try (Dmz dmz = new Dmz(lab, true);
                Sniffer sniffer = new Sniffer(dmz.visitor)) {
            L2Advertisement there = Manifests.advertisement("node1");
            there.setSpec(new AdvertisementSpec(
                    List.of(),
                    List.of(),
                    there.getSpec().nodeSelectors(),
                    List.of(Dmz.LINK),
                    List.of(),
                    List.of(),
                    null));
            create(there);
            create(Manifests.pool("p", "198.19.40.200", "fd00:19:40::200"));
            create(dualStack(Manifests.service("web")));
            cluster.awaitAnnounced("web");
            List<Ip> addresses = cluster.addresses("web");
            runFirmware();
            assertThat(addresses)
                    .hasSize(2)
                    .allSatisfy(address -> assertThat(sniffer.whoHas(address)).isEmpty());

            makeWireless();

            Mac own = dmz.macOf(node);
            for (Ip address : addresses) {
                Cluster.eventually().untilAsserted(() -> {
                    runFirmware();
                    assertThat(sniffer.whoHas(address)).containsExactly(own);
                });
                assertThat(sniffer.whoHas(address, sentTo(Mac.parse("02:00:00:00:99:99"), sniffer.question(address))))
                        .isEmpty();
                Cluster.eventually()
                        .until(
                                () -> sniffer.whoHas(address, sentTo(own, sniffer.question(address))),
                                List.of(own)::equals);
            }
            assertThat(isPromiscuous("eth0")).isFalse();
        }
    }
}
