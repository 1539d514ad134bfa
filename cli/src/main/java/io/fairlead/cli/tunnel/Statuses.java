package io.fairlead.cli.tunnel;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cli.diagnosis.Setup;
import io.fairlead.cli.explain.Leases;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells this tunnel's writing in Services' status from that of others, and takes it back. */
final class Statuses {
    private static final int ATTEMPTS = 5;

    private final KubernetesClient client;
    private final String host;

    Statuses(KubernetesClient client, String host) {
        this.client = client;
        this.host = host;
    }

    Finding sign(Finding finding) {
        return new Finding(
                finding.type(),
                finding.holds(),
                finding.reason(),
                Signature.sign(finding.message(), host),
                finding.warning());
    }

    /** Another user's tunnel on this machine signs alike, so only what this one has said counts as its own. */
    StatusAuthor owner(Service service, Set<String> said) {
        StatusAuthor owner = owner(service);
        boolean ownWords = Services.condition(service, Names.ADDRESS_ASSIGNED)
                .filter(each -> said.contains(each.getMessage()))
                .isPresent();
        return owner == StatusAuthor.THIS_TUNNEL && !ownWords ? StatusAuthor.OTHER_TUNNEL : owner;
    }

    private StatusAuthor owner(Service service) {
        Optional<Condition> assigned = Services.condition(service, Names.ADDRESS_ASSIGNED);
        return StatusAuthor.of(
                Services.ingress(service).stream()
                        .map(each -> requireNonNullElse(each.getIp(), ""))
                        .toList(),
                assigned.map(Condition::getMessage).orElse(null),
                assigned.filter(each -> each.getStatus().equals("True")).isPresent(),
                host);
    }

    /** When that cannot be told, the answer is yes, which is the careful one. */
    boolean operatorRuns() {
        try {
            Setup.Operator operator = Leases.operator(new JsonApi(client));
            return operator == Setup.Operator.Running || operator == Setup.Operator.Unknown;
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
            cleared += (int) signed.stream()
                    .flatMap(service ->
                            Writes.unlessStale(
                                    () -> client.resource(unsigned(service)).updateStatus())
                                    .stream())
                    .count();
        }
        return cleared;
    }

    private boolean isSigned(Service service) {
        return Services.condition(service, Names.ADDRESS_ASSIGNED)
                .flatMap(said -> Signature.read(said.getMessage()))
                .filter(host::equals)
                .isPresent();
    }

    private Service unsigned(Service service) {
        List<Condition> others = Services.conditions(service).stream()
                .filter(each -> !each.getType().startsWith(Names.GROUP + "/"))
                .toList();
        List<LoadBalancerIngress> ingress =
                owner(service) == StatusAuthor.OTHER_ADDRESS ? Services.ingress(service) : List.of();
        return service.edit()
                .withStatus(new ServiceStatus(others, new LoadBalancerStatus(ingress)))
                .build();
    }
}
