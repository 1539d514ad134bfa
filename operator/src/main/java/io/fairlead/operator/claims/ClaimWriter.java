package io.fairlead.operator.claims;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import java.util.Optional;

/** Writes claims, and shows the ledger what came of it without waiting for the watch. */
public record ClaimWriter(Ledger ledger, ClaimStore store) {
    /** Returns false if another writer came first. The ledger then has that writer's claim. */
    public boolean write(Claim claim) {
        Optional<Claim> written = store.write(claim);
        written.ifPresentOrElse(ledger::observe, () -> refresh(claim.address()));
        return written.isPresent();
    }

    /** Reads the claim from the API server. */
    public Optional<Claim> refresh(Ip address) {
        long known = ledger.versionOf(address);
        store.read(address).ifPresentOrElse(ledger::observe, () -> ledger.observeDeleted(address, known));
        return ledger.claim(address);
    }

    /** Deletes a reservation. Returns false if it had changed, and the ledger then has what took its place. */
    public boolean cancel(Claim reservation) {
        boolean deleted = store.delete(reservation);
        if (deleted) {
            ledger.observeDeleted(reservation.address(), reservation.version());
        } else {
            refresh(reservation.address());
        }
        return deleted;
    }
}
