package io.fairlead.cli.diagnosis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node's way of bringing in an address's traffic from one router. The names are those of {@code explain -o json}.
 *
 * @param weight the node's part of the traffic beside the others', if they differ by their pods
 * @param why for a path that is down, the cause and the cure
 */
public record BgpPath(
        String node,
        String peer,
        State state,
        @Nullable Integer weight,
        @Nullable String why) {
    public enum State {
        /** The node has sent its route. Whether the router took it cannot be known. */
        Advertised,
        /** The same, with a route that is to be used once the holder's has gone. */
        Standby,
        /** The same, and the router has been asked to prefer other nodes. */
        Leaving,
        /** The session's first attempt has no result yet. */
        Connecting,
        Down
    }

    @JsonIgnore
    public boolean isUp() {
        return why == null;
    }

    static List<BgpPath> allOf(Installation.Claim claim, Installation installation) {
        ClaimRoutes routes = claim.routes();
        if (routes == null) {
            return List.of();
        }
        Announcers announcers = new Announcers(claim.holder(), claim.standbys(), 0);
        Family family = Ip.parse(claim.address()).family();
        Map<String, Integer> weights = requireNonNullElse(routes.spreads() ? routes.weights() : null, Map.of());
        return installation.speakers().stream()
                .flatMap(speaker -> routes.peersOf(speaker.node(), speaker.orders(), announcers)
                        .map(peer -> {
                            BgpSession session = session(speaker, peer);
                            String why = whyDown(speaker, session, family);
                            return new BgpPath(
                                    speaker.node(),
                                    peer,
                                    why == null ? standing(claim, speaker) : outage(speaker, session),
                                    weights.getOrDefault(speaker.node(), 0) > 0 ? weights.get(speaker.node()) : null,
                                    why);
                        }))
                .toList();
    }

    private static State standing(Installation.Claim claim, Installation.SpeakerView speaker) {
        if (claim.spreads()) {
            return speaker.orders().leaving() ? State.Leaving : State.Advertised;
        }
        return speaker.node().equals(claim.holder()) ? State.Advertised : State.Standby;
    }

    private static State outage(Installation.SpeakerView speaker, BgpSession session) {
        return session.state() == BgpSession.State.Connecting && !speaker.silent() ? State.Connecting : State.Down;
    }

    private static BgpSession session(Installation.SpeakerView speaker, String peer) {
        return speaker.sessions().stream()
                .filter(each -> each.peer().equals(peer))
                .findFirst()
                .orElse(BgpSession.connecting(speaker.node(), peer));
    }

    private static @Nullable String whyDown(Installation.SpeakerView speaker, BgpSession session, Family family) {
        if (speaker.silent()) {
            return "The speaker is silent. " + InstallationChecks.CHECK_SPEAKERS;
        }
        return switch (session.state()) {
            case Established -> session.carries(family) ? null : "The session does not carry " + family + ".";
            case Connecting -> "The session is connecting.";
            case Down -> requireNonNullElse(session.message(), "The session is down.");
        };
    }
}
