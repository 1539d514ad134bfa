package io.fairlead.api;

/** Every reason that Fairlead gives in a condition, spelled as it appears there. */
public enum Reason {
    // fairlead.io/AddressAssigned
    Assigned(Severity.FINE),
    AssignedOutsidePools(Severity.WARNING),
    AssignedWithWarnings(Severity.WARNING),
    AwaitingSpeaker(Severity.CHOSEN),
    NoPool(Severity.FAULT),
    PoolNotFound(Severity.FAULT),
    PoolInvalid(Severity.FAULT),
    PoolNotAllowed(Severity.FAULT),
    PoolExhausted(Severity.FAULT),
    InvalidAddress(Severity.FAULT),
    InvalidAnnotation(Severity.FAULT),
    AddressOutsidePools(Severity.FAULT),
    AddressInUse(Severity.FAULT),
    AddressReserved(Severity.FAULT),
    PortConflict(Severity.FAULT),
    PrivilegedPort(Severity.FAULT),
    TrafficPolicyConflict(Severity.FAULT),
    FamilyUnavailable(Severity.FAULT),
    ProviderFailed(Severity.FAULT),
    AwaitingLease(Severity.CHOSEN),
    NoDhcpServer(Severity.FAULT),
    DhcpServerExhausted(Severity.FAULT),
    DhcpRequestsDropped(Severity.FAULT),
    DhcpOfferRefused(Severity.FAULT),
    LeaseLimitReached(Severity.FAULT),
    LeaseLost(Severity.FAULT),
    LeaseUnrenewed(Severity.WARNING),
    SeveralDhcpServers(Severity.WARNING),
    NoIpv6Prefix(Severity.FAULT),
    PortOfNode(Severity.FAULT),
    // Also given for Ready, on a pool.
    IpvsMode(Severity.FAULT),

    // fairlead.io/Announced. AddressConflict, CrdsMissing and LeaseLost are also given for AddressAssigned.
    Announced(Severity.FINE),
    AnnouncedFromExcludedNode(Severity.WARNING),
    AnnouncedAwayFromPin(Severity.WARNING),
    AnnouncedWithWarnings(Severity.WARNING),
    AnnouncedToSubnetOnly(Severity.WARNING),
    AnnouncementOff(Severity.CHOSEN),
    NoBgpSession(Severity.FAULT),
    NoEligibleNode(Severity.FAULT),
    NoEndpoints(Severity.FAULT),
    NoLocalEndpoints(Severity.FAULT),
    AddressConflict(Severity.FAULT),
    SpeakerSilent(Severity.FAULT),
    NodeUnfit(Severity.FAULT),
    NoWayBack(Severity.FAULT),
    ExternalIPConflict(Severity.FAULT),
    CrdsMissing(Severity.FAULT),
    // Also given for Balanced and Ready.
    Uninstalled(Severity.FAULT),

    // fairlead.io/NodePortsReady
    NodePortsOpen(Severity.FINE),
    NodePortsReleased(Severity.FINE),
    NodePortsKeptByUser(Severity.FINE),
    NodePortsBypassBalancer(Severity.WARNING),
    NodePortsRequired(Severity.FAULT),
    NodePortRangeExhausted(Severity.FAULT),

    // fairlead.io/Balanced
    Balanced(Severity.FINE),
    BalancedWithWarnings(Severity.WARNING),
    BalancerStarting(Severity.CHOSEN),
    BalancingOff(Severity.CHOSEN),
    BalancerUnavailable(Severity.FAULT),
    BalancerUnconfirmed(Severity.FAULT),
    UnsupportedProtocol(Severity.FAULT),

    // Ready, on a pool
    PoolReady(Severity.FINE),
    PoolReadyWithWarnings(Severity.WARNING),
    InvalidEntry(Severity.FAULT),
    Overlap(Severity.FAULT),

    // Ready, on a BGPAdvertisement. InvalidEntry is also given here, and on a BGPPeer.
    AdvertisementReady(Severity.FINE),
    AdvertisementReadyWithWarnings(Severity.WARNING),

    // Ready, on a BGPPeer, and the reasons of its sessions. SpeakerSilent and NoEligibleNode are also given here.
    Established(Severity.FINE),
    BfdNotUp(Severity.WARNING),
    ChangePending(Severity.FINE),
    Connecting(Severity.CHOSEN),
    Refused(Severity.FAULT),
    TimedOut(Severity.FAULT),
    Unreachable(Severity.FAULT),
    Rejected(Severity.FAULT),
    AnotherDaemon(Severity.FAULT),
    DuplicatePeer(Severity.FAULT),
    WrongAs(Severity.FAULT),
    Misconfigured(Severity.FAULT),
    RouterEnded(Severity.FAULT),
    ConnectionLost(Severity.FAULT),
    HoldTimeExpired(Severity.FAULT),
    BfdDown(Severity.FAULT),
    ProtocolError(Severity.FAULT),
    NoPassword(Severity.FAULT),
    NoRouterHeard(Severity.FAULT);

    private enum Severity {
        FINE,
        WARNING,
        CHOSEN,
        FAULT
    }

    private final Severity severity;

    Reason(Severity severity) {
        this.severity = severity;
    }

    /** Whether a condition with this reason has the status True. */
    public boolean holds() {
        return severity == Severity.FINE || severity == Severity.WARNING;
    }

    /** Whether it needs the user's attention, and so is told in a Warning Event that is kept alive. */
    public boolean warns() {
        return severity == Severity.WARNING || severity == Severity.FAULT;
    }
}
