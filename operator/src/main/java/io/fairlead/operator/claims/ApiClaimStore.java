package io.fairlead.operator.claims;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.migration.ClaimMigration;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Claims;
import io.fairlead.model.addresses.Ip;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The allocator's reads and writes, on the API server. */
public record ApiClaimStore(KubernetesClient client, ServiceReader services, IntSupplier nodeCount)
        implements ClaimStore {
    private static final Logger LOG = LoggerFactory.getLogger(ApiClaimStore.class);

    /** Fills the ledger with every claim, and runs {@code after} each change. */
    public static void watch(Watches watches, Ledger ledger, Runnable after) {
        Consumer<AddressClaim> deleted = claim -> ledger.observeDeleted(Claims.address(claim), Claims.version(claim));
        Consumer<AddressClaim> changed = claim -> {
            if (isRemnant(claim)) {
                deleted.accept(claim);
            } else {
                ledger.observeWatched(Claims.facts(claim));
            }
        };
        watches.add(AddressClaim.class, changed.andThen(_ -> after.run()), deleted.andThen(_ -> after.run()));
    }

    /** Whether it is a deleted reservation that only someone's finalizer keeps. That counts as gone. */
    private static boolean isRemnant(AddressClaim resource) {
        return resource.isMarkedForDeletion() && Claims.facts(resource).reserved();
    }

    @Override
    public Optional<Claim> read(Ip address) {
        return stored(address).filter(resource -> !isRemnant(resource)).map(Claims::facts);
    }

    private Optional<AddressClaim> stored(Ip address) {
        return Optional.ofNullable(client.resources(AddressClaim.class)
                .withName(address.resourceName())
                .get());
    }

    @Override
    public Optional<Claim> write(Claim claim) {
        if (claim.version() == Claim.UNSTORED) {
            return Writes.unlessStale(() -> client.resource(toResource(claim)).create())
                    .or(() -> stored(claim.address())
                            .filter(ApiClaimStore::isRemnant)
                            .flatMap(remnant -> writeOver(remnant, claim)))
                    .map(Claims::facts);
        }
        Optional<AddressClaim> written = update(claim);
        if (written.isPresent() && claim.reserved()) {
            LOG.info(
                    "{}: released {}, which stays reserved for it",
                    claim.firstOwner().key(),
                    claim.address());
        }
        return written.map(Claims::facts);
    }

    private Optional<AddressClaim> update(Claim claim) {
        AddressClaim resource = toResource(claim);
        resource.getMetadata().setResourceVersion(Long.toString(claim.version()));
        return (claim.adorned()
                        ? Writes.replace(client, resource)
                        : Writes.unlessStale(() -> client.resource(resource).update()))
                .map(written -> claim.reserved() ? withoutReport(written) : written);
    }

    /** Speakers take it for the claim that it was, so its terms go on from that one's. */
    private Optional<AddressClaim> writeOver(AddressClaim remnant, Claim claim) {
        Placement wanted = claim.spec().placement();
        int term = wanted.term()
                + remnant.getSpec().placement().announcers(remnant.getStatus()).term();
        AddressClaim resource = toResource(claim.with(claim.spec()
                .withPlacement(new Placement(
                        wanted.holder(), wanted.standbys(), wanted.checker(), term, wanted.interfaces()))));
        resource.getMetadata()
                .setResourceVersion(withoutReport(remnant).getMetadata().getResourceVersion());
        return Writes.replace(client, resource);
    }

    private AddressClaim toResource(Claim claim) {
        AddressClaim resource = new AddressClaim();
        resource.getMetadata().setName(claim.address().resourceName());
        resource.getMetadata().setLabels(Audience.ofClaim(claim.spec(), claim.status(), nodeCount.getAsInt()));
        resource.setSpec(claim.spec());
        resource.getMetadata().setAnnotations(ClaimMigration.annotationsOf(claim.spec()));
        return resource;
    }

    /** The last report would go on saying that the address is announced. */
    private AddressClaim withoutReport(AddressClaim reservation) {
        if (reservation.getStatus() == null) {
            return reservation;
        }
        reservation.setStatus(null);
        return Writes.unlessStale(() -> client.resource(reservation).updateStatus())
                .orElse(reservation);
    }

    @Override
    public boolean delete(Claim claim) {
        // A finalizer may keep the object for long, and no node must answer for it meanwhile.
        Optional<Long> version = claim.adorned() && !claim.reserved()
                ? update(claim.asReservation()).map(Claims::version)
                : Optional.of(claim.version());
        boolean deleted = version.flatMap(last -> Writes.unlessStale(() -> client.resources(AddressClaim.class)
                        .withName(claim.address().resourceName())
                        .lockResourceVersion(Long.toString(last))
                        .delete()))
                .filter(details -> !details.isEmpty())
                .isPresent();
        if (deleted && !claim.reserved()) {
            LOG.info("{}: released {}", claim.firstOwner().key(), claim.address());
        }
        return deleted;
    }

    @Override
    public Optional<ServiceFacts> readService(String namespace, String name) {
        return Optional.ofNullable(
                        client.services().inNamespace(namespace).withName(name).get())
                .map(services::facts);
    }
}
