package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.model.addresses.Link;
import java.util.List;

/** What a node's Speaker says, apart from its report, which may come by another way. */
public record SpeakerFacts(
        List<Link> links,
        WaysBack waysBack,
        List<SpeakerStatus.Peer> partners,
        SpeakerSpec orders,
        List<BgpSession> sessions) {
    public static SpeakerFacts of(SpeakerSpec orders, SpeakerStatus status) {
        List<Link> links = NodeInterface.links(status.interfaces());
        return new SpeakerFacts(
                links, WaysBack.of(status.returnPaths(), links, orders), status.peers(), orders, status.sessions());
    }
}
