package io.fairlead.cli.explain;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.balance.Shadow;
import io.fairlead.api.client.SliceEntry;
import io.fairlead.api.net.Ip;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Backing;
import io.fairlead.cli.diagnosis.Diagnosis;
import io.fairlead.cli.diagnosis.Evidence;
import io.fairlead.cli.diagnosis.ServiceView;
import io.fairlead.cli.diagnosis.Setup;
import io.fairlead.cli.diagnosis.SetupReport;
import io.fairlead.cli.explain.JsonApi.Reply;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence, with requests side by side, and has it diagnosed. */
final class Investigation {
    private static final String SLICES = "apis/discovery.k8s.io/v1/";

    private final JsonApi api;
    private final ExecutorService threads;

    Investigation(JsonApi api, ExecutorService threads) {
        this.api = api;
        this.threads = threads;
    }

    /** With no patience, the speakers are not asked. */
    Diagnosis one(ServiceName name, Duration patience) {
        String namespace = "namespaces/" + name.namespace();
        // Alone, so that the others find a connection to share.
        Reply found = api.get("api/v1/" + namespace + "/services/" + name.name());
        if (found.missing()) {
            throw name.notFound();
        }
        found.required();
        SetupReader setup = new SetupReader(api, threads, false);
        boolean hasPath = !found.body().at("/spec/type").asText().equals("ExternalName");
        var probe = later(() -> hasPath && patience.isPositive()
                ? Prober.ask(api, name, setup::operator, patience)
                : Prober.Answer.NOT_ASKED);
        var endpoints = later(() -> ServiceReader.endpoints(api.list(
                        SLICES + namespace + "/endpointslices",
                        "labelSelector",
                        SliceEntry.SERVICE_LABEL + "=" + name.name())
                .required()
                .items()));
        ServiceView service = ServiceReader.view(found.body());
        Backing backing = ServiceReader.withPods(api, service, endpoints.join());
        Setup installed = setup.read();
        return Diagnosis.of(new Evidence(
                service, backing, installed, probe.join().status(), probe.join().whyNone(), ownAddresses()));
    }

    SetupReport all(@Nullable String onlyNamespace) {
        String scope = onlyNamespace == null ? "" : "namespaces/" + onlyNamespace + "/";
        Reply services = api.list("api/v1/" + scope + "services").required();
        SetupReader reader = new SetupReader(api, threads, true);
        Map<String, List<JsonNode>> slices = api.list(SLICES + scope + "endpointslices")
                .required()
                .items()
                .collect(groupingBy(slice -> slice.at("/metadata/namespace").asText() + "/"
                        + slice.at("/metadata/labels")
                                .path(SliceEntry.SERVICE_LABEL)
                                .asText()));
        Setup setup = reader.read();
        List<Ip> own = ownAddresses();
        return SetupReport.of(
                setup,
                services.items()
                        .filter(service -> service.at("/spec/type").asText().equals("LoadBalancer"))
                        .filter(service ->
                                !service.at("/spec/loadBalancerClass").asText().equals(Shadow.CLASS))
                        .map(ServiceReader::view)
                        .map(service -> Diagnosis.of(new Evidence(
                                service,
                                backing(service, slices.getOrDefault(service.key(), List.of())),
                                setup,
                                null,
                                "",
                                own)))
                        .toList());
    }

    /** A whole cluster's pods are too many to read, so only those of Services with a dead port are. */
    private Backing backing(ServiceView service, List<JsonNode> slices) {
        List<Backing.Endpoint> endpoints = ServiceReader.endpoints(slices.stream());
        boolean served = service.ports().stream()
                .allMatch(port -> endpoints.stream()
                        .anyMatch(each -> each.portName().equals(port.name()) && each.state() == Backing.State.Ready));
        return served ? new Backing(endpoints, null, List.of()) : ServiceReader.withPods(api, service, endpoints);
    }

    private <T> CompletableFuture<T> later(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    private static List<Ip> ownAddresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                    .map(address -> Ip.of(address.getAddress()))
                    .toList();
        } catch (SocketException unknown) {
            return List.of();
        }
    }
}
