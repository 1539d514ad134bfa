package io.fairlead.speaker.dhcp;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.DhcpLeaseStatus.Obstacle;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Leases that wait for each other's frames. */
class ManyLeasesTest extends SimulatedLeases {
    private void want(int from, int to) {
        IntStream.range(from, to).forEach(this::want);
    }

    private void assertAllHold() {
        assertThat(leases.clients().values()).allMatch(client -> client.validUntilMs() > now);
    }

    /** Switches that snoop may shut a port that sends ten in a second. */
    @AfterEach
    void noSecondHasTenFrames() {
        for (int first = 0; first + 9 < sent.size(); first++) {
            assertThat(sent.get(first + 9).atMs() - sent.get(first).atMs()).isGreaterThan(1000);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aHundredOutlastALossyLan(int seed) {
        Random loss = new Random(seed);
        servers.put(SERVER, _ -> loss.nextInt(5) > 0);
        want(0, 100);
        run(120_000);
        for (int minute = 0; minute < 40; minute++) {
            assertAllHold();
            run(60_000);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1000, 700"})
    void aThousandAreServedWithOneDiscoverAndOneRequestEach(long offerTakesMs, long verdictTakesMs) {
        leaseSeconds = 3600;
        offerDelayMs = offerTakesMs;
        verdictMs = verdictTakesMs;
        afterEachStep = () -> assertThat(leases.clients().values().stream()
                        .filter(client -> client.status("n1").obstacle() != null))
                .isEmpty();
        want(0, 1000);
        run(720_000);
        assertAllHold();
        assertThat(kinds().stream().collect(groupingBy(kind -> kind, counting())))
                .isEqualTo(Map.of(Query.Kind.DISCOVER, 1000L, Query.Kind.REQUEST, 1000L));
    }

    @Test
    void newLeasesAndRenewalsStarveNeitherTheOther() {
        leaseSeconds = 120;
        want(0, 200);
        afterEachStep = () -> assertThat(withheld()).isEmpty();
        run(70_000);
        want(200, 350);
        run(200_000);
        assertAllHold();
    }

    @Test
    void aNodeThatTakesOverRenewsNothingEarly() {
        want(0, 32);
        run(20_000);
        holder = "n2";
        run(20_000);
        sent.clear();
        holder = "n1";
        run(20_000);
        assertThat(sent).isEmpty();
    }

    @Test
    void thoseThatWaitTheirTurnStopBlamingAServerThatIsBack() {
        servers.clear();
        want(0, 100);
        run(300_000);
        assertThat(leases.clients().values())
                .allMatch(client -> client.status("n1").obstacle() == Obstacle.NoServer);
        servers.put(SERVER, _ -> true);
        run(3_000);
        assertThat(leases.clients().values())
                .allMatch(client -> client.status("n1").obstacle() == null);
        run(30_000);
        assertAllHold();
    }
}
