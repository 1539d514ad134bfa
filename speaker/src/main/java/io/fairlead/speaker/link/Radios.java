package io.fairlead.speaker.link;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Finds the wireless interfaces that a link's frames pass: the link itself, or those under a bridge, bond or VLAN. */
final class Radios {
    private Radios() {}

    /** Takes the link's folder in sysfs, and returns the radios' index numbers. */
    static Set<Integer> under(Path link) {
        Set<Integer> radios = new TreeSet<>();
        try (DirectoryStream<Path> lowers = Files.newDirectoryStream(link, "lower_*")) {
            if (isRadio(link)) {
                radios.add(Integer.valueOf(
                        Files.readString(link.resolve("ifindex")).strip()));
            }
            lowers.forEach(lower -> radios.addAll(under(lower)));
        } catch (IOException | DirectoryIteratorException vanished) {
            // A pod's veth may leave its bridge at any moment.
        }
        return radios;
    }

    /** cfg80211 gives each of its interfaces this type. A driver that predates it has only the folder. */
    private static boolean isRadio(Path link) throws IOException {
        return Files.readAllLines(link.resolve("uevent")).contains("DEVTYPE=wlan")
                || Files.isDirectory(link.resolve("wireless"));
    }
}
