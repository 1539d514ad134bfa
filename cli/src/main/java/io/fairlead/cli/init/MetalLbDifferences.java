package io.fairlead.cli.init;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Says where Fairlead will not behave as MetalLB did, although it has the same resources. */
final class MetalLbDifferences {
    private MetalLbDifferences() {}

    static List<String> in(Resources translated) {
        List<String> notes = new ArrayList<>();
        for (IPAddressPool pool : translated.all(IPAddressPool.class)) {
            pool.getSpec().addresses().stream()
                    .flatMap(entry -> AddressRange.remarkOnHostBits(entry).stream())
                    .forEach(remark ->
                            notes.add("%s: %s MetalLB chose from the whole network, and Services keep what they have."
                                    .formatted(Resources.title(pool), remark)));
        }
        if (!translated.all(IPAddressPool.class).isEmpty()) {
            notes.add(
                    "Each pool gets shareAcrossNamespaces: true, because MetalLB lets Services of any namespaces share an address. Remove that where none needs to.");
        }
        if (translated.all(L2Advertisement.class).stream()
                .anyMatch(each -> each.getSpec().interfaces().isEmpty())) {
            notes.add(
                    "Where no interface is named, MetalLB answers on all, and Fairlead on the one in the pool's subnet or else the one with the default route. If clients are on a segment where the nodes have no address, name that interface in the L2Advertisement.");
        }
        List<BGPPeer> peers = translated.all(BGPPeer.class);
        for (BGPPeer peer : peers) {
            translated.familiesLeftOut(peer).stream()
                    .filter(family -> peers.stream()
                            .noneMatch(other -> Resources.families(other).contains(family)))
                    .forEach(family -> notes.add(
                            "%s will get no %s routes, which older MetalLBs with FRR sent it. If it needs them, set dualStackAddressFamily: true."
                                    .formatted(Resources.title(peer), family)));
        }
        String graceful = peers.stream()
                .filter(peer -> peer.getSpec().enableGracefulRestart() == null)
                .map(peer -> Text.quote(Resources.name(peer)))
                .collect(joining(", "));
        if (!graceful.isEmpty()) {
            notes.add(
                    "Graceful restart will be on for BGPPeer %s, so that an upgrade drops no route. MetalLB left it off, as enableGracefulRestart: false does."
                            .formatted(graceful));
        }
        if (!peers.isEmpty()) {
            notes.add(
                    "A router takes one session from each node, so Fairlead's waits until MetalLB's speaker on that node has stopped. Stop them one node at a time, as docs/metallb.md shows.");
        }
        return notes;
    }
}
