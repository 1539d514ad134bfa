package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record SpeakerStatus(
        @JsonPropertyDescription("The interfaces that can announce. Pods' interfaces are left out.")
        List<NodeInterface> interfaces,

        @JsonPropertyDescription(
                "The nodes that this speaker watches, because they share an address with it as" + " holder or standby.")
        List<Peer> peers,

        @JsonPropertyDescription("The same in a few words, for kubectl get.") @Nullable
        Summary summary,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonPropertyDescription("The node's BGP sessions.")
        List<BgpSession> sessions,

        @JsonPropertyDescription(
                "What the speaker has found out about its node, by which the operator judges its fitness.")
        @Nullable
        NodeReport report,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The way back from each interface, for each IP family that has a default route.")
        List<ReturnPath> returnPaths,

        @JsonPropertyDescription("The node's own ports, while a pool has nodeAddresses.") @Nullable
        OwnPorts ownPorts) {
    public static final SpeakerStatus EMPTY =
            new SpeakerStatus(List.of(), List.of(), null, List.of(), null, List.of(), null);

    public SpeakerStatus {
        interfaces = requireNonNullElse(interfaces, List.of());
        peers = requireNonNullElse(peers, List.of());
        sessions = requireNonNullElse(sessions, List.of());
        returnPaths = requireNonNullElse(returnPaths, List.of());
    }

    public SpeakerStatus with(List<BgpSession> current) {
        return new SpeakerStatus(interfaces, peers, summary, current, report, returnPaths, ownPorts);
    }

    public SpeakerStatus with(NodeReport found) {
        return new SpeakerStatus(interfaces, peers, summary, sessions, found, returnPaths, ownPorts);
    }

    public SpeakerStatus withReturnPaths(List<ReturnPath> seen) {
        return new SpeakerStatus(interfaces, peers, summary, sessions, report, seen, ownPorts);
    }

    public SpeakerStatus withOwnPorts(@Nullable OwnPorts current) {
        return new SpeakerStatus(interfaces, peers, summary, sessions, report, returnPaths, current);
    }

    public static SpeakerStatus of(List<NodeInterface> interfaces, List<Peer> peers) {
        return new SpeakerStatus(
                interfaces,
                peers,
                new Summary(
                        interfaces.stream().map(NodeInterface::name).collect(joining(",")),
                        peers.stream()
                                .map(peer -> peer.node() + "=" + peer.state())
                                .distinct()
                                .collect(joining(","))),
                List.of(),
                null,
                List.of(),
                null);
    }

    public record Peer(
            @Required @JsonPropertyDescription("The watched node.")
            String node,

            @Required
            @JsonPropertyDescription(
                    "Up: it answers pings. UpWithoutPing: a firewall drops or limits them, so it is watched by"
                            + " slow ARP or NDP and failover takes seconds. SpeakerSilent: only its kernel answers. Down: it"
                            + " stopped answering. Unheard: it does not answer, and may be on another segment.")
            PeerState state) {}

    public enum PeerState {
        Up,
        UpWithoutPing,
        SpeakerSilent,
        Down,
        Unheard
    }

    public record Summary(
            @JsonPropertyDescription("The interfaces' names.")
            String interfaces,

            @JsonPropertyDescription("Each watched node with its state.")
            String peers) {}
}
