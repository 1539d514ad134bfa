package io.fairlead.cli.explain;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cli.RoleLeases;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.claim.MoveHistory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Fairlead's own objects. */
public final class InstallationReader {

    private final JsonApi api;
    private final List<String> unread = new ArrayList<>();

    private InstallationReader(JsonApi api) {
        this.api = api;
    }

    /** Pools, advertisements and nodes are read only for the whole installation. */
    public static Installation read(JsonApi api, boolean whole) {
        return new InstallationReader(api).read(whole);
    }

    private Installation read(boolean whole) {
        Reply claims = list(JsonApi.FAIRLEAD + "addressclaims");
        Reply speakers = list(JsonApi.FAIRLEAD + "speakers");
        Reply leases = list(RoleLeases.PATH, "labelSelector", Names.SPEAKER_LABEL);
        Set<String> renewing = RoleLeases.renewing(leases).map(Json::name).collect(toSet());
        Map<String, NodeReport> reports = leases.items()
                .collect(toMap(
                        Json::name,
                        lease -> NodeReport.read(Json.map(lease.at("/metadata/annotations")))
                                .orElse(NodeReport.NONE),
                        (one, _) -> one));
        return new Installation(
                RoleLeases.operator(api),
                !speakers.missing(),
                whole
                        ? list(JsonApi.FAIRLEAD + "ipaddresspools")
                                .items()
                                .map(InstallationReader::pool)
                                .toList()
                        : List.of(),
                speakers.items()
                        .map(speaker -> new Installation.SpeakerView(
                                Json.name(speaker),
                                links(speaker),
                                !leases.forbidden() && !renewing.contains(Speaker.LEASE_PREFIX + Json.name(speaker)),
                                reports.getOrDefault(Speaker.LEASE_PREFIX + Json.name(speaker), NodeReport.NONE)
                                        .serviceProxy(),
                                speaker.hasNonNull("spec")
                                        ? Json.as(speaker.get("spec"), SpeakerSpec.class)
                                        : SpeakerSpec.NO_BGP,
                                sessions(speaker)))
                        .toList(),
                whole ? list("api/v1/nodes").items().map(InstallationReader::node).toList() : List.of(),
                claims.items()
                        .filter(claim -> !claim.at("/metadata/annotations").has(Names.RESERVED))
                        .map(InstallationReader::claim)
                        .toList(),
                whole
                        ? list(JsonApi.FAIRLEAD + "l2advertisements")
                                .items()
                                .collect(toMap(Json::name, InstallationReader::advertisement))
                        : Map.of(),
                whole ? bgp() : Installation.Bgp.NONE,
                List.copyOf(unread));
    }

    private Installation.Bgp bgp() {
        Map<String, Finding> advertisements = new HashMap<>();
        list(JsonApi.FAIRLEAD + "bgpadvertisements")
                .items()
                .forEach(each -> advertisements.compute(Json.name(each), (_, _) -> ready(each)));
        return new Installation.Bgp(
                list(JsonApi.FAIRLEAD + "bgppeers")
                        .items()
                        .map(peer -> new Installation.Peer(
                                Json.name(peer),
                                peer.at("/spec/peerAddress")
                                        .asText("on "
                                                + peer.at("/spec/interface").asText()),
                                sessions(peer),
                                ready(peer)))
                        .toList(),
                advertisements);
    }

    private static List<BgpSession> sessions(JsonNode resource) {
        return resource.at("/status/sessions")
                .valueStream()
                .map(each -> Json.as(each, BgpSession.class))
                .toList();
    }

    private static @Nullable Finding ready(JsonNode resource) {
        return Json.findings(resource)
                .findFirst()
                .orElse(null);
    }

    private Reply list(String path, String... parameters) {
        Reply reply = api.list(path, parameters);
        if (reply.forbidden()) {
            unread.add(path.substring(path.lastIndexOf('/') + 1));
        }
        return reply;
    }

    private static List<Link> links(JsonNode speaker) {
        return NodeInterface.links(speaker.at("/status/interfaces")
                .valueStream()
                .map(each -> new NodeInterface(
                        each.path("name").asText(),
                        each.path("mac").asText(),
                        Json.strings(each.path("subnets")),
                        each.path("defaultRoute").asBoolean()))
                .toList());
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
                pool.path("spec").has("dhcp"));
    }

    private static AdvertisementSpec advertisement(JsonNode advertisement) {
        return advertisement.hasNonNull("spec")
                ? Json.as(advertisement.get("spec"), AdvertisementSpec.class)
                : AdvertisementSpec.EVERYTHING;
    }

    private static Installation.NodeView node(JsonNode node) {
        Map<String, String> conditions = node.at("/status/conditions")
                .valueStream()
                .collect(toMap(
                        each -> each.path("type").asText(),
                        each -> each.path("status").asText(),
                        (one, _) -> one));
        return new Installation.NodeView(
                Json.name(node),
                Json.map(node.at("/metadata/labels")),
                node.at("/spec/unschedulable").asBoolean(),
                !conditions.getOrDefault("Ready", "True").equals("True"),
                "True".equals(conditions.get("NetworkUnavailable")));
    }

    private static Installation.Claim claim(JsonNode claim) {
        JsonNode spec = claim.path("spec");
        JsonNode placement = spec.path("placement");
        JsonNode status = claim.path("status");
        Announcers announcers = new Announcers(
                        placement.path("holder").textValue(),
                        Json.strings(placement.path("standbys")),
                        placement.path("term").asInt())
                .afterReport(status.path("node").asText(), status.path("term").asInt());
        String holder = announcers.holder();
        return new Installation.Claim(
                spec.path("address").asText(),
                spec.path("pool").asText(),
                spec.path("services")
                        .valueStream()
                        .map(each -> each.path("namespace").asText() + "/"
                                + each.path("name").asText())
                        .toList(),
                spec.path("announce").asBoolean(),
                holder,
                status.path("node").asText().equals(holder)
                        ? status.path("interfaceName").textValue()
                        : null,
                announcers.standbys(),
                MoveHistory.parse(claim.at("/metadata/annotations")
                                .path(Names.MOVES)
                                .textValue())
                        .moves(),
                spec.has("bgp") ? Json.as(spec.get("bgp"), ClaimRoutes.class) : null);
    }
}
