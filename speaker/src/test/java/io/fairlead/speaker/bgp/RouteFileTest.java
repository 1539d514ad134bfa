package io.fairlead.speaker.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.kube.readers.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouteFileTest {
    /** Every later speaker must read this. */
    private static final String SAVED = """
            {"orders": {"peers": [{"name": "tor", "address": "10.0.0.1", "port": 179, "ownAs": 64513, "routerAs": 64512,
                                   "routerId": "10.0.0.2", "families": ["IPv4"], "holdSeconds": 90, "redialSeconds": 10,
                                   "gracefulRestart": true, "multihop": false, "signed": true, "bfd": {"receiveInterval": 50}}],
                        "advertisements": [{"name": "ad", "peers": ["tor"], "communities": ["65000:1"], "withdrawn": false}],
                        "leaving": false},
             "addresses": [{"address": "192.0.2.1",
                            "routes": {"routes": [{"advertisement": "ad", "prefixLength": 32, "singleNode": true}], "weights": {"a": 2}, "layer2": false},
                            "announcers": {"holder": "a", "standbys": ["b"], "term": 3}}],
             "passwords": {"tor": "sesame"}}
            """;

    @Test
    void theStoredFormatSurvivesAReadAndAWriteAndOnlyItsOwnerMayReadIt(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("routes.json"), SAVED);
        RouteFile file = new RouteFile(folder);
        file.write(file.read().orElseThrow());
        assertThat(Json.MAPPER.readTree(path.toFile())).isEqualTo(Json.MAPPER.readTree(SAVED));
        assertThat(Files.getPosixFilePermissions(path))
                .map(String::valueOf)
                .containsExactlyInAnyOrder("OWNER_READ", "OWNER_WRITE");
    }
}
