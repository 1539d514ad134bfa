package io.fairlead.operator.dhcp.facts;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Notice;
import io.fairlead.operator.request.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says how a lease stands, for the conditions of its Services and its pool. */
public final class DhcpWords {
    private DhcpWords() {}

    /** Why the lease has no address yet. It is null until the DHCPLease has been created. */
    public static Refusal whyNoAddress(@Nullable DhcpLeaseFacts lease) {
        if (lease == null || lease.spec().release()) {
            return awaiting();
        }
        DhcpLeaseSpec spec = lease.spec();
        if (spec.node() == null) {
            return new Refusal(
                    Reason.AwaitingSpeaker,
                    "No node can ask the DHCP server. Check the pods of the fairlead-speaker DaemonSet. If the nodes have no default route, set dhcp.interface on pool %s."
                            .formatted(lease.owner().pool()));
        }
        DhcpLeaseStatus status = lease.status();
        Optional<String> loss = Optional.ofNullable(status).flatMap(DhcpWords::loss);
        return Optional.ofNullable(status)
                .flatMap(reported -> obstacle(spec, reported))
                .or(() -> Optional.ofNullable(spec.verdict())
                        .map(DhcpLeaseSpec.Verdict::why)
                        .map(why -> new Refusal(Reason.DhcpOfferRefused, why + " Another address is being asked for.")))
                .map(found ->
                        new Refusal(found.reason(), loss.map(said -> said + " ").orElse("") + found.message()))
                .or(() -> loss.map(said -> new Refusal(
                        Reason.LeaseLost,
                        said + " A new one is being asked for. If this recurs, read the server's log.")))
                .orElseGet(DhcpWords::awaiting);
    }

    private static Refusal awaiting() {
        return new Refusal(
                Reason.AwaitingLease,
                "Asking the LAN's DHCP server for an address. \"kubectl get flleases\" shows how far that has come.");
    }

    private static Optional<String> loss(DhcpLeaseStatus status) {
        DhcpLeaseStatus.Grant grant = status.grant();
        if (grant == null || status.loss() == null) {
            return Optional.empty();
        }
        return switch (status.loss()) {
            case Expired -> Optional.of("The lease on %s expired at %s.".formatted(grant.address(), grant.expiresAt()));
            case Refused ->
                Optional.of("The DHCP server %s refused to renew the lease on %s."
                        .formatted(grant.server(), grant.address()));
            case Declined -> Optional.empty();
        };
    }

    private static Optional<Refusal> obstacle(DhcpLeaseSpec spec, DhcpLeaseStatus status) {
        String servers = String.join(" and ", status.otherServers());
        String where = "interface %s of node %s".formatted(status.interfaceName(), status.node());
        String silence = spec.server() == null
                ? "No DHCP server answers"
                : "The pool's DHCP server " + spec.server() + " does not answer";
        return Optional.ofNullable(status.obstacle()).map(obstacle -> switch (obstacle) {
            case NoServer, NoRenewal ->
                new Refusal(
                        Reason.NoDhcpServer,
                        "%s on %s. Check that it runs and that the switch lets DHCP through, set the pool's dhcp.interface, or give the pool a fixed range."
                                .formatted(silence, where));
            case NoOffer ->
                new Refusal(
                        Reason.DhcpServerExhausted,
                        "The DHCP server %s answers, but offers no address. Its range is full, or it serves only machines that it knows. Widen the range, or reserve an address for the MAC %s."
                                .formatted(servers, spec.mac()));
            case Dropped ->
                new Refusal(
                        Reason.DhcpRequestsDropped,
                        "The DHCP server %s answers on %s only for the node's own MAC, and not for %s. A switch or an access point probably drops the requests. Turn off the MAC check of its DHCP snooping for the nodes' ports, or give the pool a fixed range."
                                .formatted(servers, where, spec.mac()));
        });
    }

    /** Of a lease that is bound. It leaves out the expiry, or every renewal would rewrite the Service. */
    public static String describe(DhcpLeaseFacts lease) {
        DhcpLeaseStatus.Grant grant =
                requireNonNull(requireNonNull(lease.status()).grant());
        return "It is leased from the DHCP server %s, for the MAC %s and the name %s."
                .formatted(grant.server(), lease.spec().mac(), lease.spec().hostname());
    }

    /** Why the address is probably unannounced, although its lease is stored as bound. */
    public static Optional<Refusal> doubt(Ip address, DhcpLeases leases) {
        return leases.boundTo(address)
                .map(DhcpLeaseFacts::status)
                .filter(DhcpLeaseStatus::grantIsInDoubt)
                .flatMap(status -> loss(status)
                        .map(said -> new Refusal(
                                Reason.LeaseLost,
                                "%s Node %s has found that, and the node that keeps the lease has not reported. Check that the DHCP server runs, and that every speaker reaches the API server."
                                        .formatted(said, status.node()))));
    }

    /** What is amiss with a lease that is bound, the worst first, for a Service that asks for {@code wish}. */
    public static List<Refusal> warnings(DhcpLeaseFacts lease, @Nullable Ip wish) {
        DhcpLeaseStatus status = requireNonNull(lease.status());
        DhcpLeaseStatus.Grant grant = requireNonNull(status.grant());
        List<Refusal> warnings = new ArrayList<>();
        if (status.obstacle() != null) {
            warnings.add(new Refusal(
                    Reason.LeaseUnrenewed,
                    "The server does not answer renewals, and the address will be lost at %s. Check that it runs."
                            .formatted(grant.expiresAt())));
        }
        if (!status.otherServers().isEmpty()) {
            warnings.add(new Refusal(
                    Reason.SeveralDhcpServers,
                    "Another DHCP server answers too (%s). Turn off the one that should not be there, or name the right one in dhcp.server of pool %s."
                            .formatted(
                                    String.join(", ", status.otherServers()),
                                    lease.owner().pool())));
        }
        if (wish != null && !wish.equals(lease.granted())) {
            warnings.add(new Refusal(
                    Reason.AssignedWithWarnings,
                    (lease.asksFor(wish)
                                    ? "The server did not give the requested %s. Reserve that address for this MAC on the server, or remove the request."
                                    : "The server has not been asked for %s, since the lease is shared. Request that address in each of its Services, or change this one's sharing key.")
                            .formatted(wish)));
        }
        return warnings;
    }

    /** For a Service that is about to show the lease's address, if the server has put that in the place of another. */
    public static Optional<Notice> forcedChange(DhcpLeaseFacts lease, ClaimMember member) {
        return Optional.ofNullable(lease.status())
                .map(DhcpLeaseStatus::formerAddress)
                .map(former -> new Notice(
                        member,
                        true,
                        "LeaseAddressChanged",
                        "The DHCP server has changed its address from %s to %s. To keep one address, reserve it there for the MAC %s."
                                .formatted(former, lease.granted(), lease.spec().mac())));
    }
}
