package io.fairlead.provider;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.text.Text;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a Service's address and conditions when they differ, and tells each change in the log and as an Event. */
public final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    private final KubernetesClient client;
    private final EventRecorder events;

    public StatusWriter(KubernetesClient client, EventRecorder events) {
        this.client = client;
        this.events = events;
    }

    /** As the API server will store them; comparing with anything else would rewrite the status for ever. */
    static List<LoadBalancerIngress> defaulted(LoadBalancerStatus status) {
        return status.getIngress().stream()
                .map(each -> each.getIp() != null && each.getIpMode() == null
                        ? each.edit().withIpMode("VIP").build()
                        : each)
                .toList();
    }

    /** Returns the Service as it is afterwards, or empty if someone else changed it first. */
    public Optional<Service> write(Service service, List<LoadBalancerIngress> ingress, List<Finding> findings) {
        Set<String> told = findings.stream().map(Finding::type).collect(toSet());
        boolean retagged =
                told.stream().anyMatch(type -> type.equals(Names.ADDRESS_ASSIGNED) || StatusTags.isTag(type));
        List<Condition> conditions = new ArrayList<>(Services.conditions(service));
        conditions.removeIf(each -> !told.contains(each.getType())
                && (StatusTags.isTag(each.getType()) ? retagged : ingress.isEmpty() && needsAnAddress(each.getType())));
        List<Finding> news = findings.stream()
                .filter(finding -> put(conditions, finding) && !StatusTags.isTag(finding.type()))
                .toList();
        Optional<Service> written = replace(client, service, ingress, conditions);
        if (written.isPresent()) {
            for (Finding finding : news) {
                LOG.info("{}: {}: {}", Services.key(service), finding.reason(), Text.oneLine(finding.message(), 1000));
                events.record(service, finding);
            }
        }
        return written;
    }

    /** Without an address, whatever was said about announcing it or about its ports is stale. */
    private static boolean needsAnAddress(String type) {
        return Names.isOwnCondition(type) && !type.equals(Names.ADDRESS_ASSIGNED);
    }

    /** Takes back all of Fairlead's conditions and tags, and leaves these addresses. */
    public static Optional<Service> clear(KubernetesClient client, Service service, List<LoadBalancerIngress> ingress) {
        return replace(
                client,
                service,
                ingress,
                Services.conditions(service).stream()
                        .filter(each -> !Names.isOwnCondition(each.getType()) && !StatusTags.isTag(each.getType()))
                        .toList());
    }

    private static Optional<Service> replace(
            KubernetesClient client, Service service, List<LoadBalancerIngress> ingress, List<Condition> conditions) {
        if (ingress.equals(Services.ingress(service)) && conditions.equals(Services.conditions(service))) {
            return Optional.of(service);
        }
        // The server ignores managedFields on a status write, and they are most of the bytes.
        ObjectMeta metadata =
                service.getMetadata().edit().withManagedFields(List.of()).build();
        ServiceStatus status = new ServiceStatus(conditions, new LoadBalancerStatus(ingress));
        Service changed = new Service("v1", "Service", metadata, service.getSpec(), status);
        return Writes.unlessStale(() -> client.resource(changed).updateStatus());
    }

    /** Returns whether the finding is news. */
    private static boolean put(List<Condition> conditions, Finding finding) {
        Condition old = conditions.stream()
                .filter(each -> each.getType().equals(finding.type()))
                .findFirst()
                .orElse(null);
        Condition fresh = new ConditionBuilder()
                .withType(finding.type())
                .withStatus(finding.status())
                .withReason(finding.reason())
                .withMessage(finding.message())
                .withLastTransitionTime(
                        old != null && old.getStatus().equals(finding.status())
                                ? old.getLastTransitionTime()
                                : Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .build();
        if (old == null) {
            conditions.add(fresh);
        } else {
            conditions.set(conditions.indexOf(old), fresh);
        }
        return !fresh.equals(old);
    }
}
