package io.fairlead.cli.explain;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cli.Leases;
import io.fairlead.cli.diagnosis.Setup;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.claim.Announcers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads Fairlead's own objects. */
final class SetupReader {

    private final JsonApi api;
    private final List<String> unread = new ArrayList<>();

    private SetupReader(JsonApi api) {
        this.api = api;
    }

    /** Pools and nodes matter only to the check of the whole installation. */
    static Setup read(JsonApi api, boolean whole) {
        return new SetupReader(api).read(whole);
    }

    private Setup read(boolean whole) {
        Reply claims = list(JsonApi.FAIRLEAD + "addressclaims");
        Reply speakers = list(JsonApi.FAIRLEAD + "speakers");
        Reply leases = list(Leases.PATH, "labelSelector", Names.SPEAKER_LABEL);
        Set<String> renewing = Leases.renewing(leases).map(Json::name).collect(toSet());
        Map<String, NodeReport> reports = leases.items()
                .collect(toMap(
                        Json::name,
                        lease -> NodeReport.read(Json.map(lease.at("/metadata/annotations")))
                                .orElse(NodeReport.NONE),
                        (one, _) -> one));
        return new Setup(
                Leases.operator(api),
                !speakers.missing(),
                whole
                        ? list(JsonApi.FAIRLEAD + "ipaddresspools")
                                .items()
                                .map(SetupReader::pool)
                                .toList()
                        : List.of(),
                speakers.items()
                        .map(speaker -> new Setup.SpeakerView(
                                Json.name(speaker),
                                links(speaker),
                                !leases.forbidden() && !renewing.contains(Speaker.LEASE_PREFIX + Json.name(speaker)),
                                reports.getOrDefault(Speaker.LEASE_PREFIX + Json.name(speaker), NodeReport.NONE)
                                        .serviceProxy()))
                        .toList(),
                whole ? list("api/v1/nodes").items().map(Json::name).toList() : List.of(),
                claims.items()
                        .filter(claim -> !claim.at("/metadata/annotations").has(Names.RESERVED))
                        .map(SetupReader::claim)
                        .toList(),
                List.copyOf(unread));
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

    private static Setup.Pool pool(JsonNode pool) {
        JsonNode status = pool.path("status");
        return new Setup.Pool(
                Json.name(pool),
                status.path("used").asLong(),
                status.path("free").asLong(),
                status.path("conditions")
                        .valueStream()
                        .map(Json::finding)
                        .findFirst()
                        .orElse(null));
    }

    private static Setup.Claim claim(JsonNode claim) {
        JsonNode spec = claim.path("spec");
        JsonNode placement = spec.path("placement");
        JsonNode status = claim.path("status");
        Announcers announcers = new Announcers(
                        placement.path("holder").textValue(),
                        Json.strings(placement.path("standbys")),
                        placement.path("term").asInt())
                .afterReport(status.path("node").asText(), status.path("term").asInt());
        String holder = announcers.holder();
        return new Setup.Claim(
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
                announcers.standbys());
    }
}
