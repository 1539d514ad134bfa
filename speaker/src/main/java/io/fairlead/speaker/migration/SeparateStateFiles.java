package io.fairlead.speaker.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.state.SavedState;
import io.fairlead.speaker.state.StateFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves the files in which the first two releases kept claims, routes, leases and what they had seen into the one state file. */
public final class SeparateStateFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SeparateStateFiles.class);

    /** Deleted in this order, so that while the first is there, none has gone. */
    private static final List<String> NAMES = List.of("claims.json", "routes.json", "leases.json", "seen.json");

    private SeparateStateFiles() {}

    /** Returns what the old files had, or empty if there are none to take over. Damage loses only what it touches. */
    public static Optional<SavedState> migrate(Path folder) {
        List<Path> old =
                NAMES.stream().map(folder::resolve).filter(Files::exists).toList();
        if (old.isEmpty()) {
            return Optional.empty();
        }
        StateFile file = new StateFile(folder);
        Optional<SavedState> saved = file.exists() && !old.getFirst().endsWith(NAMES.getFirst())
                ? Optional.empty()
                : Optional.of(file.parse(entries(folder).stream()));
        try {
            saved.ifPresent(file::write);
            for (Path each : old) {
                Files.delete(each);
            }
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("Cannot replace the state files of an earlier release: {}", Text.cause(failure));
        }
        return saved;
    }

    private static List<String> entries(Path folder) {
        JsonNode claims = read(folder, "claims.json");
        JsonNode routes = read(folder, "routes.json");
        List<String> entries = new ArrayList<>();
        BiConsumer<String, JsonNode> add = (kind, value) -> {
            if (!value.isMissingNode()) {
                entries.add(Json.MAPPER.createObjectNode().set(kind, value).toString());
            }
        };
        add.accept("orders", routes.path("orders"));
        add.accept("passwords", routes.path("passwords"));
        add.accept("witnessed", read(folder, "seen.json"));
        claims.path("peers")
                .forEachEntry((node, interfaces) -> add.accept(
                        "partner",
                        Json.MAPPER.createObjectNode().put("node", node).set("interfaces", interfaces)));
        read(folder, "leases.json")
                .path("leases")
                .forEachEntry(
                        (name, lease) -> add.accept("lease", fieldsOf(lease).put("name", name)));
        Map<String, ObjectNode> byAddress = new LinkedHashMap<>();
        claims.path("claims")
                .forEach(claim -> byAddress.put(claim.path("address").asText(), fieldsOf(claim)));
        routes.path("addresses")
                .forEach(routed -> byAddress
                        .computeIfAbsent(routed.path("address").asText(), _ -> claimFor(routed))
                        .set("routes", routed.get("routes")));
        byAddress.values().forEach(claim -> add.accept("claim", claim));
        return entries;
    }

    /** Returns a claim for an address of which only the routes were saved. Its announcers have the fields of a placement. */
    private static ObjectNode claimFor(JsonNode routed) {
        boolean onLan = routed.at("/routes/layer2").asBoolean();
        return Json.MAPPER
                .createObjectNode()
                .put("address", routed.path("address").asText())
                .put("conflictCheck", onLan)
                .put("routedOnly", !onLan)
                .set("placement", routed.get("announcers"));
    }

    private static ObjectNode fieldsOf(JsonNode entry) {
        return entry instanceof ObjectNode fields ? fields : Json.MAPPER.createObjectNode();
    }

    private static JsonNode read(Path folder, String name) {
        return new JsonFile<>(folder.resolve(name), JsonNode.class)
                .read(content -> content)
                .orElse(MissingNode.getInstance());
    }
}
