package io.fairlead.speaker.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RadiosTest {
    @TempDir
    Path sys;

    private Path link(String name, int index, String type, Path... lowers) throws IOException {
        Path folder = Files.createDirectory(sys.resolve(name));
        Files.writeString(folder.resolve("ifindex"), index + "\n");
        Files.writeString(folder.resolve("uevent"), type + "\nINTERFACE=" + name + "\n");
        for (Path lower : lowers) {
            Files.createSymbolicLink(folder.resolve("lower_" + lower.getFileName()), lower);
        }
        return folder;
    }

    @Test
    void theKernelsTypeCountsAndTheNameDoesNot() throws IOException {
        assertThat(Radios.under(link("eth1", 3, "DEVTYPE=wlan"))).containsExactly(3);
        assertThat(Radios.under(link("wlan0", 4, ""))).isEmpty();
    }

    @Test
    void aDriverWithOnlyTheWirelessExtensionsCounts() throws IOException {
        Path old = link("ra0", 3, "");
        Files.createDirectory(old.resolve("wireless"));
        assertThat(Radios.under(old)).containsExactly(3);
    }

    @Test
    void aRadioIsFoundUnderOtherLinksThoughAPortHasJustGone() throws IOException {
        Path bond = link("bond0", 4, "DEVTYPE=bond", link("eth0", 2, ""), link("wlan0", 3, "DEVTYPE=wlan"));
        Path bridge = link("br0", 6, "DEVTYPE=bridge", link("bond0.7", 5, "DEVTYPE=vlan", bond), sys.resolve("veth1"));
        assertThat(Radios.under(bridge)).containsExactly(3);
    }
}
