package io.fairlead.bgp.session;

import io.fairlead.bgp.message.Notification;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;

/**
 * Why a session is down.
 *
 * @param message the cause and the cure, for people
 */
public record Trouble(Kind kind, String message) {
    public enum Kind {
        Refused,
        TimedOut,
        Unreachable,
        /** The router accepted the connection, and closed it before it was a session. */
        Rejected,
        /** Another process on the node has the session, so Fairlead does not dial. */
        AnotherDaemon,
        /** Another of Fairlead's own peers has it. */
        DuplicatePeer,
        WrongAs,
        Misconfigured,
        RouterEnded,
        ConnectionLost,
        HoldTimeExpired,
        BfdDown,
        ProtocolError;

        /** Whether it tells more than the bare rejections that follow it. */
        boolean lingers() {
            return this == WrongAs || this == Misconfigured || this == RouterEnded || this == ProtocolError;
        }

        /** Whether looking again costs the router nothing. */
        boolean needsNoDial() {
            return this == AnotherDaemon || this == DuplicatePeer;
        }

        /** Whether it is what a router shows while it starts. */
        boolean fitsARestart() {
            return this == Refused || this == TimedOut || this == Unreachable || this == Rejected;
        }
    }

    private static final String NO_NEIGHBOUR = "Check that it has this node as a neighbour.";

    public static Trouble refused(PeerSettings.Dial dial) {
        return new Trouble(
                Kind.Refused,
                "%s refuses connections to port %d. Turn BGP on there, and check the address."
                        .formatted(dial, dial.port()));
    }

    public static Trouble anotherDaemon(PeerSettings.Dial dial) {
        return new Trouble(
                Kind.AnotherDaemon,
                ("Another BGP daemon on the node, such as Calico's or MetalLB's, already peers with %s, and a second connection would"
                                + " end its session. \"ss -tnp dst %s\" on the node names it. Fairlead connects once it has stopped."
                                + " To run both, peer with another address of the router, or set sourceAddress.")
                        .formatted(
                                dial,
                                dial.address().family() == Family.IPv4 ? dial.address() : "[" + dial.address() + "]"));
    }

    public static Trouble duplicateOf(String peer) {
        return new Trouble(
                Kind.DuplicatePeer,
                "The BGPPeer %s leads to the same router from the same address, and keeps the session. Delete one of the two."
                        .formatted(peer));
    }

    public static Trouble absent(PeerSettings.Dial dial) {
        return new Trouble(
                Kind.Unreachable,
                "No machine answers at %s. Check that the router is on and has that address, and that no firewall rejects port %d."
                        .formatted(dial, dial.port()));
    }

    public static Trouble noRoute(PeerSettings.Dial dial) {
        return new Trouble(
                Kind.Unreachable, "The node has no route to %s. Check the address, or add a route.".formatted(dial));
    }

    public static Trouble noSource(Ip source) {
        return new Trouble(
                Kind.Unreachable,
                "The node does not have the address %s. Correct sourceAddress, or select only the node that has it."
                        .formatted(source));
    }

    static Trouble timedOut(PeerSettings peer) {
        return new Trouble(
                Kind.TimedOut,
                "%s does not answer on port %d. Check the address and the firewalls. %s looks just the same."
                        .formatted(
                                peer.dial(),
                                peer.dial().port(),
                                peer.dial().password() == null
                                        ? "A router that expects a password"
                                        : "A wrong password"));
    }

    public static Trouble unreachable(PeerSettings.Dial dial, String cause) {
        return new Trouble(Kind.Unreachable, "Cannot connect to %s: %s.".formatted(dial, cause));
    }

    public static Trouble rejected(PeerSettings.Dial dial) {
        return new Trouble(Kind.Rejected, "%s closed the connection at once. %s".formatted(dial, NO_NEIGHBOUR));
    }

    static Trouble lost(PeerSettings peer) {
        return new Trouble(
                Kind.ConnectionLost, "The connection to %s was closed with no reason given.".formatted(peer.dial()));
    }

    static Trouble pathDown(PeerSettings peer) {
        return new Trouble(
                Kind.BfdDown, "BFD found the path to %s to be down. Check the link to it.".formatted(peer.dial()));
    }

    static Trouble wrongAs(PeerSettings peer, long actual) {
        return new Trouble(
                Kind.WrongAs,
                "%s is in AS %d, and Fairlead expects %s. Correct one of the two."
                        .formatted(
                                peer.dial(),
                                actual,
                                peer.routerAs() instanceof PeerSettings.ExpectedAs.Exactly(long number)
                                        ? "AS " + number
                                        : "another than its own AS " + peer.ownAs()));
    }

    static Trouble told(PeerSettings peer, Notification said) {
        if (said.is(Notification.BAD_PEER_AS)) {
            return new Trouble(
                    Kind.WrongAs,
                    "%s expects this node in another AS than %d. Correct one of the two."
                            .formatted(peer.dial(), peer.ownAs()));
        }
        if (said.is(Notification.BFD_DOWN)) {
            return pathDown(peer);
        }
        String message = "%s ended the session: %s.".formatted(peer.dial(), said.describe());
        return said.is(Notification.COLLISION) || said.is(Notification.CONNECTION_REJECTED)
                ? new Trouble(Kind.Rejected, message + " " + NO_NEIGHBOUR)
                : new Trouble(Kind.RouterEnded, message);
    }
}
