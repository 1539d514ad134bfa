package io.fairlead.cli.cleanup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.provider.StatusWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Takes back what the roles wrote and an uninstall leaves behind. Services keep their addresses and claims, so that a
 * new install, or another load balancer, can give them the same ones.
 */
record Cleanup(KubernetesClient client, String namespace) {
    private static final int ATTEMPTS = 10;
    private static final Finding UNANNOUNCED = Finding.of(
            Names.ANNOUNCED,
            Reason.Uninstalled,
            "Fairlead is uninstalled, so no node answers for this Service's addresses. Install it again, or another load balancer.");
    private static final Finding UNBALANCED =
            Finding.of(Names.BALANCED, Reason.Uninstalled, "Fairlead is uninstalled, and its balancer with it.");

    /** Looks in every namespace where it may, since a person can name the wrong one. The chart's hook may not. */
    private Stream<Deployment> operators() {
        var deployments = client.resources(Deployment.class);
        try {
            var everywhere = deployments.inAnyNamespace().withField("metadata.name", Names.OPERATOR_DEPLOYMENT);
            return everywhere.list().getItems().stream();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            return Stream.ofNullable(deployments
                    .inNamespace(namespace)
                    .withName(Names.OPERATOR_DEPLOYMENT)
                    .get());
        }
    }

    /** Returns what it did, in words. It can be run again, and after the CRDs or the namespace have gone. */
    String run() throws InterruptedException {
        // No error: "helm template | kubectl apply" starts the chart's hook along with everything else.
        if (operators().anyMatch(operator -> !operator.isMarkedForDeletion())) {
            return "Fairlead is still installed, so nothing was changed.";
        }
        ServiceClasses classes = classes();
        int shadows = 0;
        int services = 0;
        try (EventRecorder events = new EventRecorder(client, "fairlead")) {
            StatusWriter status = new StatusWriter(client, events);
            var loadBalancers = client.services().inAnyNamespace().withField("spec.type", "LoadBalancer");
            for (Service service : loadBalancers.list().getItems()) {
                if (Services.isShadow(service, namespace)) {
                    client.resource(service).delete();
                    shadows++;
                } else if (!classes.servesElsewhere(service.getSpec().getLoadBalancerClass())
                        && (!corrections(service).isEmpty()
                                || Services.nodePool(service).isPresent())) {
                    persistently(service, latest -> status.write(latest, withoutBalancer(latest), corrections(latest)));
                    services++;
                }
            }
            for (AddressClaim claim : Clusters.listIfDefined(client.resources(AddressClaim.class))) {
                persistently(claim, this::forgetReport);
            }
            new StatusRetractions(client).run();
            Clusters.listIfDefined(client.resources(Speaker.class))
                    .forEach(speaker -> client.resource(speaker).delete());
            // The speakers' Leases go with their Speakers.
            client.leases()
                    .inNamespace(namespace)
                    .withName(Names.OPERATOR_LEASE)
                    .delete();
            events.awaitSent();
        }
        return "Shadow Services deleted: %d. Services marked as not announced: %d.".formatted(shadows, services);
    }

    /** The Lease may have gone with its namespace, so it only tells which Services are to be passed over. */
    private ServiceClasses classes() {
        var lease = client.leases().inNamespace(namespace).withField("metadata.name", Names.OPERATOR_LEASE);
        return lease.list().getItems().stream()
                .map(each -> ServiceClasses.in(each.getMetadata().getAnnotations()))
                .findFirst()
                .orElse(ServiceClasses.DEFAULT);
    }

    private static List<Finding> corrections(Service service) {
        return Stream.of(UNANNOUNCED, UNBALANCED)
                .filter(finding -> Services.condition(service, finding.type()).isPresent())
                .toList();
    }

    /** With ipMode Proxy, kube-proxy would not even carry the pods' own traffic to the address. That stays so where the pods believe a PROXY header. */
    private static List<LoadBalancerIngress> withoutBalancer(Service service) {
        // Nothing would keep it from the nodes' own ports any more. Its tags stay, so a new install gives them back.
        if (Services.nodePool(service).isPresent()) {
            return List.of();
        }
        if (Services.expectsProxyHeader(service)) {
            return Services.ingress(service);
        }
        return Services.ingress(service).stream()
                .map(each -> each.getIp() == null
                        ? each
                        : each.edit().withIpMode("VIP").build())
                .toList();
    }

    private Optional<AddressClaim> forgetReport(AddressClaim claim) {
        claim.setStatus(null);
        return Writes.unlessStale(() -> client.resource(claim).updateStatus());
    }

    private <T extends HasMetadata> void persistently(T listed, Function<T, Optional<T>> write) {
        T latest = listed;
        for (int attempt = 1; latest != null && write.apply(latest).isEmpty(); attempt++) {
            if (attempt == ATTEMPTS) {
                String title = listed.getKind() + " " + listed.getMetadata().getName();
                throw new KubernetesClientException("Something keeps changing " + title, 409, null);
            }
            latest = client.resource(listed).get();
        }
    }
}
