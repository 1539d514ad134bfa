package io.fairlead.speaker.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Mac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BondMembersTest {
    private static final Mac OWN = Mac.parse("02:00:00:00:00:01");
    private static final Mac MEMBER = Mac.parse("02:00:00:00:00:02");

    @Test
    void membersAreFoundUnderABridgeAndAVlanAndPodsAreNot(@TempDir Path bridge) throws IOException {
        Path vlan = bridge.resolve("lower_bond0.7");
        Path bond = vlan.resolve("lower_bond0");
        Files.createDirectories(bond.resolve("bonding"));
        Files.writeString(vlan.resolve("uevent"), "DEVTYPE=vlan\n");
        link(bond.resolve("lower_eth0"), OWN);
        link(bond.resolve("lower_eth1"), MEMBER);
        link(bridge.resolve("lower_veth1"), Mac.parse("02:00:00:00:00:03"));

        assertThat(BondMembers.of(bond, OWN)).containsExactly(MEMBER);
        assertThat(BondMembers.of(bridge, OWN)).containsExactly(MEMBER);
    }

    private static void link(Path folder, Mac mac) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve("address"), mac + "\n");
    }
}
