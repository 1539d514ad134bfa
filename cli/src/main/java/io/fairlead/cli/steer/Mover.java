package io.fairlead.cli.steer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.UserError;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves a Service by pinning it until its addresses have arrived. The operator decides, and says why if it will not. */
record Mover(JsonApi api) {
    static final String WARNING = "Connections that are open through the old node will break.";
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Returns the installation, if addresses can be moved in it. */
    static Installation requireReady(Installation installation) {
        if (!installation.hasCrds()) {
            throw new UserError("Fairlead is not installed in this cluster.");
        }
        if (installation.unread().contains("addressclaims")
                || installation.unread().contains("speakers")) {
            throw new UserError("Moving addresses takes the permission to list and get addressclaims and speakers.");
        }
        if (installation.operator().isDown()) {
            throw new UserError(
                    "The operator is not running, so nothing can be moved. Check the pods of the fairlead-operator Deployment.");
        }
        return installation;
    }

    /**
     * Returns why the addresses did not arrive, or empty if they did.
     *
     * @param keepPin whether the pin stays after a success. Otherwise the annotation is put back as it was.
     */
    Optional<String> move(ServiceName name, List<Claim> claims, String node, boolean keepPin)
            throws InterruptedException {
        JsonNode before = name.read(api);
        String formerPin = before.at("/metadata/annotations").path(Names.NODE).textValue();
        Optional<String> ofFormerPin = node.equals(formerPin) ? Optional.empty() : refusal(before);
        annotate(name, node);
        Thread onInterrupt = new Thread(() -> annotate(name, formerPin));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        boolean arrived = false;
        try {
            Optional<String> refusal = await(name, claims, node, ofFormerPin);
            arrived = refusal.isEmpty();
            return refusal;
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            if (!(arrived && keepPin)) {
                annotate(name, formerPin);
            }
        }
    }

    private Optional<String> await(ServiceName name, List<Claim> claims, String node, Optional<String> ofFormerPin)
            throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!claims.stream().allMatch(claim -> isOn(claim.address(), node))) {
            Optional<String> refusal = refusal(name.read(api));
            if (refusal.isPresent() && !refusal.equals(ofFormerPin)) {
                return refusal;
            }
            if (Instant.now().isAfter(deadline)) {
                return Optional.of("It has not arrived after %d s. \"fairlead explain %s\" tells where it is."
                        .formatted(PATIENCE.toSeconds(), name));
            }
            Thread.sleep(POLL);
        }
        return Optional.empty();
    }

    private static Optional<String> refusal(JsonNode service) {
        return Json.findings(service)
                .filter(condition -> condition.reason().equals(Reason.AnnouncedAwayFromPin.name()))
                .map(Finding::message)
                .findFirst();
    }

    private boolean isOn(Ip address, String node) {
        JsonNode claim = api.get(JsonApi.FAIRLEAD + "addressclaims/" + address.resourceName())
                .required()
                .body();
        return claim.at("/spec/placement/holder").asText().equals(node)
                && claim.at("/status/node").asText().equals(node)
                && claim.at("/status/state").asText().equals(ClaimStatus.State.Announced.name());
    }

    private void annotate(ServiceName name, @Nullable String node) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.putObject("metadata").putObject("annotations").put(Names.NODE, node);
        api.mergePatch(name.path(), patch).required();
    }
}
