package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;

/** What holds for all of a node's routes. It is kept off the claims, so that a change of one node rewrites one object. */
public record SpeakerSpec(
        @JsonPropertyDescription("The routers that this node connects to.")
        List<NodePeer> peers,

        @JsonPropertyDescription("The BGPAdvertisements that select this node.")
        List<NodeAdvertisement> advertisements,

        @JsonPropertyDescription(
                "Whether routers are asked to prefer other nodes, because this one is cordoned, excluded or unfit.")
        boolean leaving,

        @JsonPropertyDescription(
                "Whether the speaker is to report its node's own ports, for a pool with nodeAddresses.")
        boolean reportsPorts) {

    public static final SpeakerSpec NO_BGP = new SpeakerSpec(List.of(), List.of(), false);

    public SpeakerSpec {
        peers = requireNonNullElse(peers, List.of());
        advertisements = requireNonNullElse(advertisements, List.of());
    }

    public SpeakerSpec(List<NodePeer> peers, List<NodeAdvertisement> advertisements, boolean leaving) {
        this(peers, advertisements, leaving, false);
    }

    public SpeakerSpec reportingPorts(boolean wanted) {
        return new SpeakerSpec(peers, advertisements, leaving, wanted);
    }

    public Optional<NodePeer> peer(String name) {
        return peers.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    public Optional<NodeAdvertisement> advertisement(String name) {
        return advertisements.stream().filter(each -> each.name().equals(name)).findFirst();
    }
}
