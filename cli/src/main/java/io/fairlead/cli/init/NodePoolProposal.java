package io.fairlead.cli.init;

import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.NodeAddressSettings;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Proposes a pool of the nodes' own addresses. */
record NodePoolProposal(LanSurvey lan) {
    static final String OFFER =
            "If the network has no address to spare, use the nodes' own: fairlead init --node-addresses";

    Draft draft() {
        List<String> existing = lan.pools().stream()
                .filter(pool -> pool.getSpec().nodeAddresses() != null)
                .map(Resources::name)
                .toList();
        if (!existing.isEmpty()) {
            String note = "The cluster already has a pool of the nodes' addresses (%s), so none is proposed.";
            return Draft.EMPTY.with(List.of(note.formatted(String.join(", ", existing))), List.of());
        }
        String name = Resources.freeName("nodes", lan.poolNames());
        List<String> notes = new ArrayList<>();
        notes.add(
                "Services will show the nodes' own addresses, such as %s. Each port goes to one Service, and none that a node uses itself."
                        .formatted(
                                Text.some(lan.nodes().stream().map(Ip::toString).toList(), 3)));
        if (lan.members().size() > 1) {
            notes.add(
                    "No address fails over: a node that dies leaves the list, so give clients a DNS name that follows it. kube-proxy must not run in IPVS mode.");
        }
        if (!lan.pools().isEmpty()) {
            notes.add("The other pools come first. A Service asks for this one with the annotation %s=%s."
                    .formatted(Names.POOL, name));
        }
        IPAddressPool pool = Draft.named(name, new IPAddressPool(), PoolSpec.ofNodes(NodeAddressSettings.DEFAULT));
        return new Draft(List.of(pool), List.of(), notes, List.of());
    }
}
