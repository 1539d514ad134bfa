package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.List;

/**
 * Proposes a pool that leases its addresses, or says that one could.
 *
 * @param servers the DHCP servers that answered
 */
record DhcpProposal(List<String> servers, LanSurvey lan) {
    private static final Subnet GLOBAL = Subnet.parse("2000::/3");
    private static final String SUFFIXES = "::100-::1ff";

    /** What to say beside a fixed range. */
    List<String> offer() {
        return servers.isEmpty()
                ? List.of()
                : List.of(
                        "The LAN has a DHCP server at %s. A fixed range must lie outside that server's own, or it will give the same addresses to other devices. To lease each address from it instead, run: fairlead init --dhcp"
                                .formatted(String.join(" and ", servers)));
    }

    Draft draft() {
        // Two pools must not have the same suffixes.
        boolean global = lan.interfaces().stream().anyMatch(own -> GLOBAL.contains(own.address()))
                && lan.pools().stream()
                        .allMatch(pool -> pool.getSpec().ipv6Suffixes().isEmpty());
        String name = Resources.freeName(lan.poolNames().contains("default") ? "dhcp" : "default", lan.poolNames());
        List<String> notes = new ArrayList<>();
        notes.add(
                servers.isEmpty()
                        ? "No DHCP server was heard, or no speaker runs yet to ask. Services will wait until one answers, and say why."
                        : "Each Service will get a lease from the DHCP server at %s. \"kubectl get flleases\" will show the MACs to reserve there."
                                .formatted(String.join(" or ", servers)));
        if (global) {
            notes.add(
                    "The nodes have a global IPv6 prefix, so IPv6 addresses will be %s within it, and follow it when it changes."
                            .formatted(SUFFIXES));
        }
        PoolSpec spec = PoolSpec.fromLan(DhcpSettings.DEFAULT, global ? List.of(SUFFIXES) : List.of());
        return new Draft(List.of(Draft.named(name, new IPAddressPool(), spec)), List.of(), notes, List.of());
    }
}
