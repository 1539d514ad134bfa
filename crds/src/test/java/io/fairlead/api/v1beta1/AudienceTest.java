package io.fairlead.api.v1beta1;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AudienceTest {
    private static final ClaimSpec SPEC = new ClaimSpec(
            "192.0.2.1", "p", List.of(), true, true, new Placement("a", List.of("b", "c"), null, 2, Map.of()));

    @Test
    void aClaimConcernsItsCandidatesAndTheNodeThatItIsLeaving() {
        ClaimStatus last = new ClaimStatus("z", "eth0", 1, ClaimStatus.State.Announced, null, null, List.of());
        assertThat(Audience.ofClaim(SPEC, last, 11))
                .containsOnlyKeys(
                        "fairlead.io/limited-audience",
                        "node.fairlead.io/a",
                        "node.fairlead.io/b",
                        "node.fairlead.io/c",
                        "node.fairlead.io/z");
    }

    @Test
    void everySpeakerHearsOfAllInASmallCluster() {
        assertThat(Audience.ofClaim(SPEC, null, 10)).isEmpty();
    }

    @Test
    void aRouteConcernsTheNodesThatMayAdvertiseIt() {
        assertThat(routed(true, null)).isEqualTo(Audience.ofClaim(SPEC, null, 500));
        assertThat(routed(false, Map.of("y", 2)))
                .containsOnlyKeys(Stream.concat(
                                Stream.of(Audience.LIMITED),
                                Stream.of("a", "b", "c", "y").map(Audience::labelOf))
                        .toList());
        assertThat(routed(false, null)).isEmpty();
    }

    private static Map<String, String> routed(boolean singleNode, Map<String, Integer> weights) {
        ClaimRoutes routes = new ClaimRoutes(List.of(new ClaimRoutes.Route("ad", 32, singleNode)), weights, true);
        return Audience.ofClaim(SPEC.withRoutes(routes), null, 500);
    }

    @Test
    void aUsersOwnLabelIsNoPartOfTheAudience() {
        assertThat(Audience.among(Map.of("team", "web", Audience.LIMITED, "", Audience.labelOf("a"), "")))
                .isEqualTo(Audience.labels(Stream.of("a"), 11));
    }

    @Test
    void theLongestNodeNamesMakeValidAndDistinctLabels() {
        String stem = "n".repeat(252);
        assertThat(Audience.labelOf(stem + "a"))
                .matches("node\\.fairlead\\.io/[a-z0-9][-a-z0-9]{0,61}[a-z0-9]")
                .isNotEqualTo(Audience.labelOf(stem + "b"));
    }
}
