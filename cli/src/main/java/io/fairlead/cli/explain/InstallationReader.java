package io.fairlead.cli.explain;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Node;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cli.OperatorState;
import io.fairlead.cli.RoleLeases;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Claims;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Nodes;
import io.fairlead.model.addresses.Family;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists Fairlead's own objects, and reads claims and nodes into the same facts as the operator has. */
public final class InstallationReader {

    private final JsonApi api;
    private final @Nullable ServiceName only;
    private final List<String> unread = new ArrayList<>();

    private InstallationReader(JsonApi api, @Nullable ServiceName only) {
        this.api = api;
        this.only = only;
    }

    /** Reads the pools, the advertisements, the peers and the Nodes too. */
    public static Installation whole(JsonApi api) {
        return new InstallationReader(api, null).read();
    }

    /** Reads only what bears on one Service's addresses: its claims, the speakers and the operator. */
    public static Installation around(JsonApi api, ServiceName service) {
        return new InstallationReader(api, service).read();
    }

    private Installation read() {
        Stream<JsonNode> claims =
                list(JsonApi.FAIRLEAD + "addressclaims").items().filter(this::isWanted);
        Reply speakers = list(JsonApi.FAIRLEAD + "speakers");
        ListedNodes listed = new ListedNodes(
                Json.readable(speakers.items(), Speaker.class),
                list(RoleLeases.PATH, "labelSelector", Names.SPEAKER_LABEL));
        Reply operatorLease = RoleLeases.ofOperator(api);
        OperatorState operator = RoleLeases.operator(operatorLease);
        List<Installation.Pool> pools = ifWhole(JsonApi.FAIRLEAD + "ipaddresspools")
                .map(InstallationReader::pool)
                .toList();
        List<KubernetesNode> nodes =
                Json.readable(ifWhole("api/v1/nodes"), Node.class, Nodes::facts).toList();
        NavigableMap<String, NodeFacts> speaking = listed.facts(nodes, operator);
        return new Installation(
                operator,
                RoleLeases.classes(operatorLease),
                !speakers.missing(),
                pools,
                speaking,
                listed.heard(),
                nodes,
                Installation.byService(
                        Json.readable(claims, AddressClaim.class, Claims::facts).filter(claim -> !claim.reserved())),
                Json.readable(ifWhole(JsonApi.FAIRLEAD + "l2advertisements"), L2Advertisement.class)
                        .collect(toMap(each -> each.getMetadata().getName(), L2Advertisement::getSpec)),
                bgp(),
                List.copyOf(unread),
                Installation.ownersAmong(speaking));
    }

    private boolean isWanted(JsonNode claim) {
        return only == null
                || claim.at("/spec/services")
                        .valueStream()
                        .anyMatch(member -> member.path("name").asText().equals(only.name())
                                && member.path("namespace").asText().equals(only.namespace()));
    }

    private Installation.Bgp bgp() {
        Map<String, Finding> advertisements = new HashMap<>();
        ifWhole(JsonApi.FAIRLEAD + "bgpadvertisements")
                .forEach(each -> advertisements.compute(Json.name(each), (_, _) -> ready(each)));
        Stream<JsonNode> peers = ifWhole(JsonApi.FAIRLEAD + "bgppeers");
        return new Installation.Bgp(peers.map(InstallationReader::peer).toList(), advertisements);
    }

    private static Installation.Peer peer(JsonNode peer) {
        String link = "on " + peer.at("/spec/interface").asText();
        Stream<BgpSession> sessions = Json.readable(peer.at("/status/sessions").valueStream(), BgpSession.class);
        return new Installation.Peer(
                Json.name(peer), peer.at("/spec/peerAddress").asText(link), sessions.toList(), ready(peer));
    }

    private Stream<JsonNode> ifWhole(String path) {
        return only == null ? list(path).items() : Stream.empty();
    }

    private static @Nullable Finding ready(JsonNode resource) {
        return Json.findings(resource).findFirst().orElse(null);
    }

    private Reply list(String path, String... parameters) {
        Reply reply = api.list(path, parameters);
        if (reply.forbidden()) {
            unread.add(path.substring(path.lastIndexOf('/') + 1));
        }
        return reply;
    }

    private static Installation.Pool pool(JsonNode pool) {
        JsonNode status = pool.path("status");
        return new Installation.Pool(
                Json.name(pool),
                Json.map(pool.at("/metadata/labels")),
                status.path("used").asLong(),
                status.path("free").asLong(),
                ready(pool),
                Stream.of(Family.values())
                        .map(family -> new Installation.FamilyUse(
                                family,
                                status.path("assigned" + family).asLong(),
                                status.path("available" + family).asLong()))
                        .filter(use -> use.used() > 0 || use.free() > 0)
                        .toList(),
                pool.path("spec").has("dhcp"),
                pool.path("spec").has("nodeAddresses")
                        ? status.at("/nodeAddresses/fitNodes").asInt()
                        : null);
    }
}
