package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what the operator asks for in a DHCPLease. */
record DhcpOrder(DhcpLeaseSpec spec, Mac mac) {
    DhcpOrder(DhcpLeaseSpec spec) {
        this(spec, Mac.parse(spec.mac()));
    }

    boolean allows(Ip server) {
        return spec.server() == null || spec.server().equals(server.toString());
    }

    /** Returns null while the operator has said nothing of the address. */
    DhcpLeaseSpec.@Nullable Answer answerTo(@Nullable Ip address) {
        DhcpLeaseSpec.Verdict verdict = spec.verdict();
        return verdict != null && verdict.address().equals(String.valueOf(address)) ? verdict.answer() : null;
    }

    /** Returns the address to ask for: the one named in place of a refused offer, or the Service's wish, or the last one. */
    @Nullable
    Ip preferred(Optional<Ip> last) {
        return Optional.ofNullable(spec.verdict())
                .flatMap(verdict -> Ip.tryParse(verdict.instead()))
                .or(() -> Ip.tryParse(spec.wish()))
                .or(() -> last)
                .filter(address -> address.family() == Family.IPv4)
                .orElse(null);
    }
}
