package io.fairlead.model.claim;

import java.util.Optional;
import java.util.stream.Stream;

/** Why an address moved, spelled as it is stored and counted. */
public enum MoveCause {
    Takeover(true, "FROM stopped answering on the LAN, and its standby took over"),
    SpeakerSilent(true, "the speaker on FROM stopped reporting"),
    NodeUnfit(true, "FROM did not forward traffic"),
    NoBgpSession(true, "FROM had no BGP session that could carry it"),
    NoInterface(true, "FROM no longer had an interface for it"),
    NodeRemoved(false, "FROM left the cluster, or no longer runs a speaker"),
    NotAdvertised(false, "the advertisements no longer allowed FROM"),
    Routed(false, "BGP now brings its traffic in through every node"),
    NoLocalEndpoints(false, "FROM no longer had a ready pod of the Service"),
    NoBalancer(false, "FROM had no ready balancer"),
    AnnouncementOff(false, "its pool was set to announce false"),
    OutsideSubnet(false, "TO is in its subnet, and FROM is not"),
    ShuttingDown(false, "FROM was shutting down"),
    Cordoned(false, "FROM was cordoned"),
    Excluded(false, "FROM has the label that excludes it from load balancers"),
    Requested(false, "a user asked for TO"),
    Preferred(false, "the L2Advertisements prefer TO"),
    Resumed(false, "TO became able to announce it");

    /** Whether something broke, as against somebody's choice. */
    public final boolean isFailure;

    private final String words;

    MoveCause(boolean isFailure, String words) {
        this.isFailure = isFailure;
        this.words = words;
    }

    public static Optional<MoveCause> named(String name) {
        return Stream.of(values()).filter(each -> each.name().equals(name)).findFirst();
    }

    /** Completes "It moved because". Nodes' names have no capitals, so they cannot be taken for a blank. */
    public String describe(String from, String to) {
        return words.replace("FROM", from).replace("TO", to);
    }
}
