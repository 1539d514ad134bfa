package io.fairlead.cluster.facts;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.migration.FirstReleaseMigration;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts that Fairlead keeps in a Service's status. Each is a condition whose type carries the value, such as
 * {@code assigned.fairlead.io/192.0.2.1}, so no message is ever parsed and nobody who edits only the Service can forge one.
 *
 * @param assigned the addresses that Fairlead gave
 * @param tunnel the tunnel that wrote the status, if one did
 */
public record StatusTags(List<Ip> assigned, @Nullable Tunnel tunnel) {
    public static final StatusTags NONE = new StatusTags(List.of(), null);

    private static final String DOMAIN = "." + Names.GROUP + "/";
    private static final String ASSIGNED = "assigned" + DOMAIN;
    private static final String RETIRING = "retiring" + DOMAIN;
    private static final String LEASED = "leased" + DOMAIN;
    private static final String NODE_POOL = "nodes" + DOMAIN;
    private static final String NODE_PORT = "port" + DOMAIN;
    private static final String TUNNEL_HOST = "tunnel-host" + DOMAIN;
    private static final String TUNNEL_RUN = "tunnel-run" + DOMAIN;
    private static final String TUNNEL_VIA = "tunnel-via" + DOMAIN;

    /**
     * A run of fairlead tunnel.
     *
     * @param run tells two tunnels on one machine apart
     * @param via the way to the pods, as {@code --via} spells it
     */
    public record Tunnel(String host, String run, String via) {
        /** The tags that go with what the tunnel says in AddressAssigned. */
        public List<Finding> tags(Finding said) {
            String reason = said.reason();
            return List.of(
                    new Finding(TUNNEL_HOST + host, true, reason, "The machine whose tunnel wrote this status.", false),
                    new Finding(TUNNEL_RUN + run, true, reason, "The run of that tunnel.", false),
                    new Finding(TUNNEL_VIA + via, true, reason, "Its way to the pods.", false));
        }
    }

    public static Finding assigned(Ip address) {
        return Finding.of(ASSIGNED + address.resourceName(), Reason.Assigned, "Fairlead gave this address.");
    }

    /** The condition's own time stamp says when the address was replaced. */
    public static Finding retiring(Ip address) {
        return Finding.of(
                RETIRING + address.resourceName(),
                Reason.Assigned,
                "This address has been replaced, and works until the overlap ends.");
    }

    /** It outlives the DHCPLease, without which the address must not be kept. */
    public static Finding leased(Ip address) {
        return Finding.of(
                LEASED + address.resourceName(), Reason.Assigned, "This address is a DHCP server's to take back.");
    }

    public static List<Ip> leasedIn(List<Finding> conditions) {
        return values(conditions, LEASED)
                .flatMap(name -> Ip.tryParse(name).stream())
                .toList();
    }

    /** The chart's admission policy looks for this one. */
    public static Finding onNodesOf(String pool) {
        return Finding.of(NODE_POOL + pool, Reason.Assigned, "The addresses are those of this pool's nodes.");
    }

    /** Returns the pool whose nodes' addresses a Service has, given the types of its conditions. */
    public static Optional<String> nodePoolIn(Stream<String> types) {
        return types.filter(type -> type.startsWith(NODE_POOL))
                .map(type -> type.substring(NODE_POOL.length()))
                .findFirst();
    }

    /** The condition's own time stamp says since when the Service has had the port. */
    public static Finding portOnNodes(String port) {
        return Finding.of(
                NODE_PORT + port.replace('/', '-'), Reason.Assigned, "The Service has this port on the nodes.");
    }

    /** A tunnel's address is its machine's own, and never the operator's to keep. */
    public List<Ip> assignedFromPools() {
        return tunnel == null ? assigned : List.of();
    }

    public static boolean isTag(String conditionType) {
        return conditionType.contains(DOMAIN);
    }

    /** Reads them from all of a Service's conditions. */
    public static StatusTags in(List<Finding> conditions) {
        if (conditions.stream().noneMatch(each -> isTag(each.type()))) {
            return conditions.stream()
                    .filter(each -> each.type().equals(Names.ADDRESS_ASSIGNED))
                    .findFirst()
                    .map(FirstReleaseMigration::tagsOf)
                    .map(old -> new StatusTags(
                            old.assigned(),
                            old.tunnelHost() == null ? null : new Tunnel(old.tunnelHost(), "", old.tunnelVia())))
                    .orElse(NONE);
        }
        Tunnel tunnel = values(conditions, TUNNEL_HOST)
                .findFirst()
                .map(host -> new Tunnel(
                        host,
                        values(conditions, TUNNEL_RUN).findFirst().orElse(""),
                        values(conditions, TUNNEL_VIA).findFirst().orElse("")))
                .orElse(null);
        return new StatusTags(
                values(conditions, ASSIGNED)
                        .flatMap(name -> Ip.tryParse(name.replace('-', ':')).stream())
                        .toList(),
                tunnel);
    }

    private static Stream<String> values(List<Finding> conditions, String prefix) {
        return conditions.stream()
                .map(Finding::type)
                .filter(type -> type.startsWith(prefix))
                .map(type -> type.substring(prefix.length()));
    }
}
