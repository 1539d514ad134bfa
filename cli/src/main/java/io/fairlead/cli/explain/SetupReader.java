package io.fairlead.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.api.net.Link;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cli.diagnosis.Setup;
import io.fairlead.cli.explain.JsonApi.Reply;
import io.fairlead.cli.route.OperatorLease;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads Fairlead's own objects, all at once. */
final class SetupReader {
    private static final String LEASES = "apis/coordination.k8s.io/v1/leases";

    private final Map<String, CompletableFuture<Reply>> lists = new LinkedHashMap<>();
    private final CompletableFuture<Reply> operatorLease;

    /** Pools and nodes matter only to the check of the whole installation. */
    SetupReader(JsonApi api, ExecutorService threads, boolean whole) {
        operatorLease = CompletableFuture.supplyAsync(
                () -> api.list(LEASES, "fieldSelector", "metadata.name=" + Names.OPERATOR_LEASE), threads);
        Map<String, Supplier<Reply>> wanted = new LinkedHashMap<>();
        wanted.put("addressclaims", () -> api.list(JsonApi.FAIRLEAD + "addressclaims"));
        wanted.put("speakers", () -> api.list(JsonApi.FAIRLEAD + "speakers"));
        wanted.put("leases", () -> api.list(LEASES, "labelSelector", Names.SPEAKER_LABEL));
        if (whole) {
            wanted.put("ipaddresspools", () -> api.list(JsonApi.FAIRLEAD + "ipaddresspools"));
            wanted.put("nodes", () -> api.list("api/v1/nodes"));
        }
        wanted.forEach((kind, request) -> lists.put(kind, CompletableFuture.supplyAsync(request, threads)));
    }

    Setup.Operator operator() {
        Reply leases = operatorLease.join();
        if (!leases.ok()) {
            return Setup.Operator.Unknown;
        }
        return leases.items().anyMatch(SetupReader::isHeld)
                ? Setup.Operator.Running
                : leases.items().findAny().isPresent() ? Setup.Operator.Stopped : Setup.Operator.Absent;
    }

    private static boolean isHeld(JsonNode lease) {
        JsonNode spec = lease.path("spec");
        return spec.hasNonNull("renewTime")
                && OperatorLease.isHeld(
                        spec.path("holderIdentity").asText(),
                        Instant.parse(spec.path("renewTime").asText())
                                .plusSeconds(spec.path("leaseDurationSeconds").asInt()),
                        Instant.now());
    }

    Setup read() {
        List<String> unread =
                lists.keySet().stream().filter(kind -> reply(kind).forbidden()).toList();
        Set<String> renewing =
                items("leases").filter(SetupReader::isHeld).map(Json::name).collect(toSet());
        return new Setup(
                operator(),
                !reply("speakers").missing(),
                items("ipaddresspools").map(SetupReader::pool).toList(),
                items("speakers")
                        .map(speaker -> new Setup.SpeakerView(
                                Json.name(speaker),
                                links(speaker),
                                !unread.contains("leases")
                                        && !renewing.contains(Speaker.LEASE_PREFIX + Json.name(speaker))))
                        .toList(),
                items("nodes").map(Json::name).toList(),
                items("addressclaims").map(SetupReader::claim).toList(),
                unread);
    }

    private Reply reply(String kind) {
        return requireNonNull(lists.get(kind)).join();
    }

    private Stream<JsonNode> items(String kind) {
        return lists.containsKey(kind) ? reply(kind).items() : Stream.empty();
    }

    private static List<Link> links(JsonNode speaker) {
        return Link.parse(speaker.at("/status/interfaces")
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
        // After a takeover that the operator has yet to accept, the status is the newer.
        String holder = status.path("term").asInt() > placement.path("term").asInt()
                ? status.path("node").textValue()
                : placement.path("holder").textValue();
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
                Json.strings(placement.path("standbys")).stream()
                        .filter(node -> !node.equals(holder))
                        .toList());
    }
}
