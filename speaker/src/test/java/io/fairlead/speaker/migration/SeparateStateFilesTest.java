package io.fairlead.speaker.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.state.KnownClaim;
import io.fairlead.speaker.state.SavedState;
import io.fairlead.speaker.state.StateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeparateStateFilesTest {
    private static final Path RELEASES = Path.of("../e2e/src/test/resources/released");

    @TempDir
    private Path folder;

    private void copy(String release, String... names) throws IOException {
        for (String name : names) {
            Files.copy(RELEASES.resolve(release).resolve("stored").resolve(name), folder.resolve(name));
        }
    }

    private void copyAll() throws IOException {
        copy("662818c", "claims.json", "routes.json", "leases.json", "seen.json");
    }

    private SavedState migrated() {
        SavedState saved = SeparateStateFiles.migrate(folder).orElseThrow();
        assertThat(folder.toFile().list()).containsExactly("state.jsonl");
        assertThat(new StateFile(folder).read()).isEqualTo(saved);
        assertThat(SeparateStateFiles.migrate(folder)).isEmpty();
        return saved;
    }

    private static Optional<KnownClaim> claim(SavedState saved, String address) {
        return saved.claims().stream()
                .filter(each -> each.address().equals(Ip.parse(address)))
                .findAny();
    }

    @Test
    void theFirstReleasesTakeoverIsKept() throws IOException {
        copy("af3645a", "claims.json");
        SavedState saved = migrated();
        assertThat(claim(saved, "fd00:18::20:1").orElseThrow().assignment().status())
                .returns("node2", ClaimStatus::node)
                .returns(2, ClaimStatus::term);
        assertThat(saved.partners()).containsOnlyKeys("node1", "node2", "node3");
    }

    @Test
    void routesJoinTheirClaimsAndOneWithNoClaimNamesNoNode() throws IOException {
        copyAll();
        SavedState saved = migrated();
        KnownClaim single = claim(saved, "203.0.113.129").orElseThrow();
        assertThat(single.routes().needsHolder()).isTrue();
        assertThat(single.assignment().status().node()).isEqualTo("node2");
        KnownClaim spread = claim(saved, "203.0.113.1").orElseThrow();
        assertThat(spread.routes().spreads()).isTrue();
        assertThat(spread.assignment().placement()).isEqualTo(Placement.NOWHERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none.json", "claims.json", "routes.json", "leases.json", "seen.json"})
    void aDamagedFileLosesNothingOfTheOthers(String damaged) throws IOException {
        copyAll();
        if (Files.exists(folder.resolve(damaged))) {
            Files.writeString(folder.resolve(damaged), "{\"cut sho");
        }
        SavedState saved = migrated();
        assertThat(List.of(
                        claim(saved, "198.18.20.1").isPresent(),
                        !saved.partners().isEmpty()))
                .containsOnly(!damaged.equals("claims.json"));
        assertThat(List.of(
                        claim(saved, "203.0.113.129").map(KnownClaim::routes).isPresent(),
                        saved.orders().peers().size() == 2,
                        saved.passwordsByPeer().containsValue("not-a-secret")))
                .containsOnly(!damaged.equals("routes.json"));
        assertThat(saved.leases().containsKey("default.leased")).isEqualTo(!damaged.equals("leases.json"));
        assertThat(saved.witnessed().partners()).hasSize(damaged.equals("seen.json") ? 0 : 2);
    }

    @Test
    void aDamagedEntryLosesNoOther() throws IOException {
        copyAll();
        Path claims = folder.resolve("claims.json");
        Files.writeString(claims, Files.readString(claims).replace("\"198.18.20.1\"", "\"web\""));
        SavedState saved = migrated();
        assertThat(claim(saved, "198.18.20.1")).isEmpty();
        assertThat(claim(saved, "198.18.20.2")).isPresent();
    }

    @Test
    void aMigrationThatWasCutShortIsNotRepeatedFromWhatIsLeft() throws IOException {
        copyAll();
        SavedState whole = migrated();
        copy("662818c", "seen.json");
        assertThat(SeparateStateFiles.migrate(folder)).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("state.jsonl");
        assertThat(new StateFile(folder).read()).isEqualTo(whole);
    }
}
