package io.fairlead.cli.cleanup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Json;
import java.time.Instant;
import java.util.List;

/** Takes back what the statuses of pools, peers, advertisements and leases say works, and leaves all that a new install reads. */
record StatusRetractions(KubernetesClient client) {
    private static final Finding NOT_READY = Finding.of(
            "Ready",
            Reason.Uninstalled,
            "Fairlead is uninstalled, so this has no effect. Install it again, or delete this.");

    void run() {
        for (IPAddressPool pool : all(IPAddressPool.class)) {
            // One that was refused keeps its reason, by which a new install knows which of two overlapping pools was in
            // use.
            var status = pool.getStatus();
            if (status != null
                    && status.conditions().stream()
                            .anyMatch(each -> each.status().equals("True"))) {
                patchStatus(pool, notReady(status.conditions()));
            }
        }
        for (BGPAdvertisement advertisement : all(BGPAdvertisement.class)) {
            var status = advertisement.getStatus();
            if (status != null) {
                patchStatus(advertisement, notReady(status.conditions()));
            }
        }
        for (BGPPeer peer : all(BGPPeer.class)) {
            var status = peer.getStatus();
            if (status != null) {
                patchStatus(
                        peer,
                        notReady(status.conditions()).putNull("established").putNull("sessions"));
            }
        }
        for (DHCPLease lease : all(DHCPLease.class)) {
            // The last grant stays, so that a new install asks for the same address.
            var status = lease.getStatus();
            if (status != null && status.state() == DhcpLeaseStatus.State.Bound) {
                patchStatus(lease, Json.MAPPER.createObjectNode().put("state", DhcpLeaseStatus.State.Asking.name()));
            }
        }
    }

    private <T extends HasMetadata> List<T> all(Class<T> kind) {
        return Clusters.listIfDefined(client.resources(kind));
    }

    private static ObjectNode notReady(List<StatusCondition> before) {
        ObjectNode status = Json.MAPPER.createObjectNode();
        status.putArray("conditions")
                .add(Json.MAPPER.<ObjectNode>valueToTree(StatusCondition.of(NOT_READY, before, Instant.now())));
        return status;
    }

    private void patchStatus(HasMetadata resource, ObjectNode changes) {
        String patch = Json.MAPPER.createObjectNode().set("status", changes).toString();
        Writes.unlessStale(() ->
                client.resource(resource).subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), patch));
    }
}
