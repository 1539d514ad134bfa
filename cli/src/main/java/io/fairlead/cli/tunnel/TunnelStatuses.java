package io.fairlead.cli.tunnel;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Finding;
import io.fairlead.cli.RoleLeases;
import io.fairlead.cli.StatusAuthor;
import io.fairlead.cli.WayToPods;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.provider.StatusWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Tells this tunnel's writing in Services' status from that of others, and takes it back. */
final class TunnelStatuses {
    private static final int ATTEMPTS = 5;

    private final KubernetesClient client;
    private final String host;

    /** Another user's tunnel on this machine has the same host. */
    private final String run = Long.toHexString(new Random().nextLong());

    TunnelStatuses(KubernetesClient client, String host) {
        this.client = client;
        this.host = host;
    }

    /** The condition, which tells people whose it is, and the tags that tell programs. */
    List<Finding> sign(Finding finding, Ip address, WayToPods way) {
        List<Finding> signed = new ArrayList<>();
        signed.add(finding.withMessage(finding.message() + " (fairlead tunnel on " + host + ")"));
        signed.addAll(new StatusTags.Tunnel(host, run, way.toString()).tags(finding));
        if (finding.holds()) {
            signed.add(StatusTags.assigned(address));
        }
        return signed;
    }

    StatusAuthor author(Service service) {
        return StatusAuthor.of(
                Services.ingress(service).stream()
                        .map(each -> requireNonNullElse(each.getIp(), ""))
                        .toList(),
                Services.findings(service),
                run);
    }

    /** When that cannot be told, the answer is yes, which is the careful one. */
    boolean operatorRuns() {
        try {
            return !RoleLeases.operator(RoleLeases.ofOperator(new JsonApi(client)))
                    .isDown();
        } catch (KubernetesClientException unknown) {
            return true;
        }
    }

    /** Clears whatever a tunnel on this machine has published, and returns the number of Services that had some. */
    int withdraw() {
        int cleared = 0;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<Service> signed = client.services().inAnyNamespace().list().getItems().stream()
                    .filter(this::isSigned)
                    .toList();
            if (signed.isEmpty()) {
                break;
            }
            cleared += (int)
                    signed.stream().flatMap(service -> clear(service).stream()).count();
        }
        return cleared;
    }

    private boolean isSigned(Service service) {
        StatusTags.Tunnel tunnel = StatusTags.in(Services.findings(service)).tunnel();
        return tunnel != null && tunnel.host().equals(host);
    }

    private Optional<Service> clear(Service service) {
        return StatusWriter.clear(
                client, service, author(service) == StatusAuthor.OTHER_ADDRESS ? Services.ingress(service) : List.of());
    }
}
