package io.fairlead.speaker.state;

import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a speaker needs in order to restart while the API server is away. Its own reports stand in for older statuses. */
public record SavedState(
        List<KnownClaim> claims,
        Map<String, KnownLease> leases,
        Map<String, List<NodeInterface>> partners,
        SpeakerSpec orders,
        Witnessed witnessed,
        Map<String, String> passwordsByPeer) {
    public static final SavedState NONE =
            new SavedState(List.of(), Map.of(), Map.of(), SpeakerSpec.NO_BGP, new Witnessed(Set.of(), false), Map.of());

    /**
     * What the speaker has seen for itself, by which it tells a failure from an absence.
     *
     * @param partners the MACs of those that have answered on this node's links
     * @param serviceProxy whether the node's service proxy has ever answered
     */
    public record Witnessed(Set<Mac> partners, boolean serviceProxy) {}
}
