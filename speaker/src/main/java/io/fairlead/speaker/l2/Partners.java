package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every node's links, from the Speaker objects. */
final class Partners {
    private final Map<String, List<Link>> linksByNode = new TreeMap<>();
    private final Map<Mac, String> nodeByMac = new HashMap<>();
    private final Map<Mac, Mac> bondByMember = new HashMap<>();

    /** Returns whether they have changed. */
    boolean set(String node, List<Link> links) {
        List<Link> before = linksOf(node);
        before.forEach(link -> nodeByMac.remove(link.mac(), node));
        links.forEach(link -> nodeByMac.put(link.mac(), node));
        before.forEach(link -> link.memberMacs().forEach(bondByMember::remove));
        links.forEach(link -> link.memberMacs().forEach(member -> bondByMember.put(member, link.mac())));
        if (links.isEmpty()) {
            linksByNode.remove(node);
        } else {
            linksByNode.put(node, links);
        }
        return !before.equals(links);
    }

    List<Link> linksOf(String node) {
        return linksByNode.getOrDefault(node, List.of());
    }

    @Nullable
    String nodeWith(Mac mac) {
        return nodeByMac.get(mac);
    }

    /** The MAC of the link that sends from this one. They differ only for a bond that balances by MAC. */
    Mac mainMacFor(Mac mac) {
        return bondByMember.getOrDefault(mac, mac);
    }

    Stream<Link> links() {
        return linksByNode.values().stream().flatMap(List::stream);
    }
}
