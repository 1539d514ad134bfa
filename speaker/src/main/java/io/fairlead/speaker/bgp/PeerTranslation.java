package io.fairlead.speaker.bgp;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.bgp.PeerReport;
import io.fairlead.bgp.bfd.BfdSettings;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Standing;
import io.fairlead.bgp.session.Trouble;
import io.fairlead.bgp.wire.ProtocolError;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates between the cluster's words for a peer and the BGP engine's. */
public final class PeerTranslation {
    private PeerTranslation() {}

    /** The router is the peer's address, or the one that was heard on its link. */
    public static PeerSettings settings(NodePeer peer, Ip router, @Nullable String password) {
        BfdSpec bfd = peer.bfd();
        return new PeerSettings(
                new PeerSettings.Dial(
                        router,
                        peer.port(),
                        peer.interfaceName(),
                        peer.source() == null ? null : Ip.parse(peer.source()),
                        password),
                peer.ownAs(),
                peer.routerAs() == null
                        ? new PeerSettings.ExpectedAs.External()
                        : new PeerSettings.ExpectedAs.Exactly(peer.routerAs()),
                Ip.parse(peer.routerId()),
                Set.copyOf(peer.families()),
                new PeerSettings.Timers(
                        peer.holdSeconds(),
                        peer.keepaliveSeconds() == null ? null : Duration.ofSeconds(peer.keepaliveSeconds()),
                        Duration.ofSeconds(peer.redialSeconds()),
                        requireNonNullElse(peer.restartSeconds(), PeerSettings.Timers.DEFAULT.restartSeconds())),
                peer.gracefulRestart(),
                bfd == null
                        ? null
                        : new BfdSettings(
                                bfd.transmitMs(),
                                bfd.receiveMs(),
                                bfd.multiplier(),
                                requireNonNullElse(bfd.passiveMode(), false),
                                peer.multihop(),
                                minimumTtl(peer)));
    }

    private static int minimumTtl(NodePeer peer) {
        BfdSpec bfd = peer.bfd();
        return bfd == null ? 1 : bfd.leastTtl();
    }

    /** BFD is overdue once it has had its time to come up. */
    public static BgpSession session(String node, NodePeer peer, PeerReport report, boolean bfdOverdue) {
        Standing standing = report.session();
        Trouble trouble = standing.trouble();
        if (!standing.established()) {
            return trouble == null
                    ? BgpSession.connecting(node, peer.name())
                    : BgpSession.down(node, peer.name(), reasonOf(trouble.kind()), trouble.message());
        }
        PeerReport.Bfd bfd = report.bfd();
        BgpSession up = new BgpSession(
                node,
                peer.name(),
                BgpSession.State.Established,
                standing.families().stream().sorted().toList(),
                bfd == null ? null : bfd.state().name(),
                null,
                null);
        if (standing.changing()) {
            return up.because(
                    Reason.ChangePending,
                    "The peer's new settings need a new session, which the nodes open one at a time.");
        }
        if (bfd != null && bfd.trouble() != null) {
            return up.because(Reason.BfdNotUp, bfd.trouble());
        }
        return bfd != null && bfd.state() != BfdState.Up && bfdOverdue
                ? up.because(Reason.BfdNotUp, whyUnanswered(bfd, minimumTtl(peer)))
                : up;
    }

    private static String whyUnanswered(PeerReport.Bfd bfd, int minimumTtl) {
        String advice =
                "The session is up, but no answer to BFD arrives, so a dead node is noticed only after the hold time. Turn BFD on for this neighbour at the router, and let UDP %d through."
                        .formatted(bfd.multihop() ? 4784 : 3784);
        if (!bfd.multihop()) {
            return advice
                    + " The packets must arrive with a TTL of 255, so set ebgpMultiHop if other routers lie between.";
        }
        return minimumTtl == 1
                ? advice
                : advice
                        + " The node drops packets that arrive with a TTL below %d, and BIRD sends with 64. Lower or remove the BFDProfile's minimumTtl."
                                .formatted(minimumTtl);
    }

    private static Reason reasonOf(Trouble.Kind kind) {
        return switch (kind) {
            case Refused -> Reason.Refused;
            case TimedOut -> Reason.TimedOut;
            case Unreachable -> Reason.Unreachable;
            case Rejected -> Reason.Rejected;
            case AnotherDaemon -> Reason.AnotherDaemon;
            case DuplicatePeer -> Reason.DuplicatePeer;
            case WrongAs -> Reason.WrongAs;
            case Misconfigured -> Reason.Misconfigured;
            case RouterEnded -> Reason.RouterEnded;
            case ConnectionLost -> Reason.ConnectionLost;
            case HoldTimeExpired -> Reason.HoldTimeExpired;
            case BfdDown -> Reason.BfdDown;
            case ProtocolError -> Reason.ProtocolError;
        };
    }
}
