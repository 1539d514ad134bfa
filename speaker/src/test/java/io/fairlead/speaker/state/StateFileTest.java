package io.fairlead.speaker.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateFileTest {
    /** Every later speaker must read this. */
    private static final List<String> SAVED = """
            {"orders":{"peers":[{"name":"tor","address":"10.0.0.1","port":179,"ownAs":64513,"routerAs":64512,\
            "routerId":"10.0.0.2","families":["IPv4"],"holdSeconds":90,"redialSeconds":10,"gracefulRestart":true,\
            "multihop":false,"signed":true,"bfd":{"receiveInterval":50}}],\
            "advertisements":[{"name":"ad","peers":["tor"],"communities":["65000:1"],"withdrawn":false}],"leaving":false,"reportsPorts":false}}
            {"passwords":{"tor":"sesame"}}
            {"witnessed":{"partners":["02:00:00:00:00:02"],"serviceProxy":true}}
            {"partner":{"node":"b","interfaces":[{"name":"eth0","mac":"02:00:00:00:00:02","subnets":[],"defaultRoute":true}]}}
            {"lease":{"name":"web","uid":"1","spec":{"owner":{"service":"default/web","pool":"home"},"mac":"02:00:00:00:00:99"},\
            "status":{"node":"a","interfaceName":"eth0","state":"Asking"}}}
            {"claim":{"address":"192.0.2.1","placement":{"holder":"a","standbys":["b"],"term":3},"conflictCheck":false,\
            "routedOnly":true,"routes":{"routes":[{"advertisement":"ad","prefixLength":32,"singleNode":true}],\
            "weights":{"a":2},"layer2":false}}}
            {"claim":{"address":"192.0.2.2","placement":{"holder":"b","term":1},"conflictCheck":true}}
            """.lines().toList();

    @TempDir
    private Path folder;

    private List<String> rewritten(List<String> lines) throws IOException {
        Path path = Files.write(folder.resolve("state.jsonl"), lines, ISO_8859_1);
        StateFile file = new StateFile(folder);
        file.write(file.read());
        return Files.readAllLines(path);
    }

    @Test
    void theStoredFormatSurvivesAReadAndAWriteAndOnlyItsOwnerMayReadIt() throws IOException {
        assertThat(rewritten(SAVED)).isEqualTo(SAVED);
        assertThat(Files.getPosixFilePermissions(folder.resolve("state.jsonl")))
                .map(String::valueOf)
                .containsExactlyInAnyOrder("OWNER_READ", "OWNER_WRITE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\u00ff\u0000",
                "{\"claim\":{\"address\":\"192.0",
                "{\"claim\":{\"address\":\"192.0.2.9\"}}",
                "{\"claim\":{\"address\":\"192.0.2.9\",\"placement\":{\"standbys\":[null]}}}",
                "{\"lease\":{\"name\":\"other\"}}",
                "{\"partner\":{\"node\":\"c\",\"interfaces\":[{}]}}",
                "{\"orders\":{\"advertisements\":[{}]}}",
                "{\"witnessed\":{\"partners\":[\"c\"]}}",
                "{\"later\":{}}"
            })
    void aDamagedEntryLosesNoOther(String damaged) throws IOException {
        List<String> lines = new ArrayList<>(SAVED);
        lines.add(4, damaged);
        assertThat(rewritten(lines)).isEqualTo(SAVED);
    }
}
