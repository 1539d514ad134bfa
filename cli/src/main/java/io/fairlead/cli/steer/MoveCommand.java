package io.fairlead.cli.steer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cli.explain.InstallationReader;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.annotations.Pin;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "move",
        header = "Moves a Service's addresses to another node.",
        description = "The old node answers until the new one does, so there is no gap. " + Mover.WARNING
                + " A node that cannot take the addresses is refused with the reason.",
        footer = {"%nExamples:", "  fairlead move svc/web --to node2", "  fairlead move web -n shop --to node2 --pin"})
public final class MoveCommand extends ClusterCommand {
    @Parameters(
            arity = "1..2",
            paramLabel = "SERVICE",
            hideParamSyntax = true,
            description = "NAME, svc/NAME or NAMESPACE/NAME.")
    private List<String> service = new ArrayList<>();

    @Option(names = "--to", required = true, paramLabel = "NODE", description = "The node that is to answer.")
    private String to = "";

    @Option(
            names = "--pin",
            description = "Leave the annotation " + Names.NODE
                    + " on the Service, so that it returns to that node after a failure or a drain.")
    private boolean pin;

    @Override
    protected int run() throws InterruptedException {
        ServiceName.Typed typed = ServiceName.parse(String.join(" ", service));
        try (JsonApi api = new JsonApi(cluster.config())) {
            move(new Mover(api), cluster.resolve(typed), Pin.nodeName(to), Screen.of(out()));
            return 0;
        }
    }

    private void move(Mover mover, ServiceName name, String node, Screen screen) throws InterruptedException {
        JsonNode stored = name.read(mover.api());
        if (StatusTags.nodePoolIn(Json.findings(stored).map(Finding::type)).isPresent()) {
            throw new UserError(
                    "%s has the nodes' own addresses, which cannot move. Choose its nodes with the pool's nodeAddresses.nodeSelectors."
                            .formatted(name));
        }
        String ownPin = Pin.in(Json.map(stored.at("/metadata/annotations")));
        Installation installation = Mover.requireReady(InstallationReader.around(mover.api(), name));
        List<Claim> claims = installation.claimsOf(name.toString());
        Set<String> speakers = installation.speakers().keySet();
        if (claims.stream().anyMatch(claim -> claim.spreads() && claim.holder() == null)) {
            throw new UserError(
                    "The traffic of %s enters through every node, so there is nothing to move. Cordon a node to turn routers away from it, or give the BGPAdvertisement the mode SingleNode."
                            .formatted(name));
        }
        if (claims.isEmpty() || claims.stream().anyMatch(claim -> claim.holder() == null)) {
            throw new UserError("No node announces %s, so there is nothing to move. \"fairlead explain %s\" tells why."
                    .formatted(name, name));
        }
        for (Claim claim : claims) {
            List<ServiceFacts> sharers = sharers(mover.api(), claim, name, node);
            if (!node.equals(ServiceFacts.commonPin(sharers))) {
                throw new UserError("%s shares %s with %s, which had it first. Move that Service."
                        .formatted(
                                name,
                                claim.address(),
                                ServiceFacts.pinning(sharers)
                                        .orElse(sharers.getFirst())
                                        .key()));
            }
        }
        if (!speakers.contains(node)) {
            throw new UserError("No node named %s runs a speaker.%s"
                    .formatted(Text.quote(node), Spelling.didYouMean(node, speakers)));
        }
        for (Claim claim : pin ? List.<Claim>of() : claims) {
            ServiceFacts pinned = ServiceFacts.pinning(sharers(mover.api(), claim, name, ownPin))
                    .orElse(null);
            if (pinned != null && !node.equals(pinned.pin())) {
                throw new UserError(
                        "%s is pinned to %s, and would move straight back. Add --pin, or remove its annotation %s."
                                .formatted(pinned.key(), Text.quote(requireNonNull(pinned.pin())), Names.NODE));
            }
        }
        List<String> leaving = claims.stream()
                .filter(claim -> !node.equals(claim.holder()))
                .map(claim -> claim.address() + " from " + claim.holder())
                .toList();
        if (leaving.isEmpty() && !pin) {
            screen.line("%s is already on %s.".formatted(name, node));
            return;
        }
        if (!leaving.isEmpty()) {
            screen.line("Moving %s to %s. %s".formatted(String.join(" and ", leaving), node, Mover.WARNING));
        }
        Optional<String> refusal = mover.move(name, claims, node, pin);
        if (refusal.isPresent()) {
            throw new UserError("%s did not arrive, and its annotations are as they were. %s"
                    .formatted(name, Text.oneLine(refusal.get(), 2000)));
        }
        screen.line("%s is now %s %s.".formatted(name, pin ? "pinned to" : "on", node));
    }

    /** The claim's Services by seniority, were this one to have that pin. One that the user may not read has none. */
    private static List<ServiceFacts> sharers(JsonApi api, Claim claim, ServiceName name, @Nullable String itsPin) {
        return claim.spec().services().stream()
                .map(member -> {
                    ServiceName sharer = new ServiceName(member.namespace(), member.name());
                    String pinned = sharer.equals(name)
                            ? itsPin
                            : Pin.in(Json.map(api.get(sharer.path()).body().at("/metadata/annotations")));
                    return new ServiceFacts(member.key(), member.uid(), "", true, Map.of(), List.of(), pinned);
                })
                .toList();
    }
}
