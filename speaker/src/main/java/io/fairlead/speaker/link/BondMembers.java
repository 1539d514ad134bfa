package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Mac;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the MACs of the members of a bond, also where the bond lies under a VLAN or a bridge. */
final class BondMembers {
    private BondMembers() {}

    /** Takes the link's folder in sysfs. Most modes give every member the link's own MAC, which is left out. */
    static List<Mac> of(Path link, Mac own) throws IOException {
        List<Mac> found = new ArrayList<>();
        collect(link, found);
        return found.stream()
                .filter(mac -> !mac.equals(own))
                .distinct()
                .sorted(Comparator.comparingLong(Mac::bits))
                .toList();
    }

    private static void collect(Path link, List<Mac> found) throws IOException {
        boolean isBond = Files.exists(link.resolve("bonding"));
        try (DirectoryStream<Path> lowers = Files.newDirectoryStream(link, "lower_*")) {
            for (Path lower : lowers) {
                if (isBond) {
                    found.add(
                            Mac.parse(Files.readString(lower.resolve("address")).strip()));
                } else if (Files.exists(lower.resolve("bonding"))
                        || Files.exists(lower.resolve("bridge"))
                        || isVlan(lower)) {
                    collect(lower, found);
                }
            }
        }
    }

    /** A pod's veth may leave its bridge at any moment, and must not fail the scan of that bridge. */
    private static boolean isVlan(Path link) {
        try {
            return Files.readString(link.resolve("uevent")).contains("DEVTYPE=vlan");
        } catch (IOException vanished) {
            return false;
        }
    }
}
