package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.request.Applicant;
import java.util.List;
import java.util.Optional;

/** Finds another Service that has kube-proxy send it this one's traffic, by naming the same address and port. */
public final class Hijacks {
    private Hijacks() {}

    public static Optional<Finding> of(Applicant applicant, List<Claim> claims, Ledger ledger) {
        return claims.stream()
                .flatMap(claim -> ledger.usesOf(claim.address()).stream())
                .filter(use -> !use.service().equals(applicant.facts().key()))
                .flatMap(use -> use.ports().stream()
                        .filter(applicant.ports()::contains)
                        .map(port -> Finding.of(
                                Names.ANNOUNCED,
                                Reason.ExternalIPConflict,
                                "%s, with the same port %s, so it can take this Service's traffic. Remove the address there."
                                        .formatted(use.describe(), port))))
                .findFirst();
    }
}
