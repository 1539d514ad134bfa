package io.fairlead.speaker.dhcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseSpec.Answer;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.Loss;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.Obstacle;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The life of one lease. */
class DhcpLeaseSchedulerTest extends SimulatedLeases {
    @Test
    void nothingIsRequestedWithoutTheOperatorsWord() {
        answer = null;
        want(0);
        run(300_000);
        assertThat(kinds()).containsOnly(Query.Kind.DISCOVER).hasSizeLessThan(12);
    }

    @Test
    void itRenewsAtHalfTimeWarnsRebindsAndThenWithholdsTheAddress() {
        bind();
        servers.clear();
        run(498_000);
        assertThat(sent).isEmpty();
        run(375_000);
        assertThat(sent.getFirst().query().via()).isNotNull();
        assertThat(status().obstacle()).isEqualTo(Obstacle.NoRenewal);
        sent.clear();
        run(125_000);
        assertThat(sent.getFirst().query()).matches(query -> query.via() == null && ADDRESS.equals(query.own()));
        assertThat(withheld()).isEmpty();
        run(1_001);
        assertThat(withheld()).containsExactly(ADDRESS);
        assertThat(status().loss()).isEqualTo(Loss.Expired);

        servers.put(SERVER, _ -> true);
        run(2_000);
        assertThat(withheld()).isEmpty();
        assertThat(status().formerAddress()).isNull();
    }

    @Test
    void aRouterWhoseUnicastRepliesAreLostStillRenews() {
        bind();
        servers.put(SERVER, query -> query.own() == null);
        for (int second = 0; second < 3000; second++) {
            run(1000);
            assertThat(status().obstacle()).isNull();
        }
        assertThat(kinds()).containsOnly(Query.Kind.REQUEST);
    }

    @Test
    void onlyItsOwnServerCanRefuseALease() {
        bind();
        servers.clear();
        servers.put(RIVAL, query -> query.kind() == Query.Kind.REQUEST);
        refusing.addAll(List.of(SERVER, RIVAL));
        run(900_000);
        assertThat(withheld()).isEmpty();
        servers.put(SERVER, _ -> true);
        run(70_000);
        assertThat(withheld()).containsExactly(ADDRESS);
        assertThat(status().loss()).isEqualTo(Loss.Refused);
    }

    @Test
    void aStandbyThatHearsOfNoRenewalKeepsItsOwnKnowledgeFresh() {
        bind();
        holder = "n2";
        run(870_000);
        assertThat(sent).isEmpty();
        run(2_000_000);
        assertThat(withheld()).isEmpty();
        assertThat(sent).hasSize(3).allMatch(each -> each.query().own() == null);
        assertThat(report(status())).isEmpty();
    }

    @Test
    void aNodeThatStartsWithAStaleGrantAsksBeforeItCallsTheLeaseLost() {
        bind();
        DhcpLeaseSpec spec = leases.clients().get("s0").spec();
        DhcpLeaseStatus stored = status();
        now += 5_000_000;
        leases = new DhcpLeaseScheduler("n1", new Random(2));
        leases.set("s0", spec, stored, now);
        assertThat(withheld()).containsExactly(ADDRESS);
        run(10);
        assertThat(kinds()).containsExactly(Query.Kind.REQUEST);
        leases.set("s0", spec, stored, now);
        assertThat(withheld()).isEmpty();
    }

    @Test
    void aRouterThatAnswersForEveryAddressIsNotDrainedByDeclines() {
        bind();
        for (int round = 0; round < 10; round++) {
            judge("s0", ADDRESS.toString(), Answer.Decline);
            run(9_000);
            assertThat(withheld()).containsExactly(ADDRESS);
            run(30_000);
        }
        assertThat(Collections.frequency(kinds(), Query.Kind.DECLINE)).isEqualTo(3);
        assertThat(Collections.frequency(kinds(), Query.Kind.RELEASE)).isEqualTo(7);
    }

    @Test
    void theWarningOfASecondServerEndsOnceThatIsTurnedOff() {
        servers.put(RIVAL, _ -> true);
        bind();
        run(200_000);
        assertThat(status().otherServers()).containsExactly(RIVAL.toString());
        servers.remove(RIVAL);
        run(100_000);
        assertThat(status().otherServers()).isEmpty();
    }

    @Test
    void aLeaseWithNoOwnerNamesTheServersAndTakesNothingFromThem() {
        servers.put(RIVAL, query -> query.kind() == Query.Kind.INFORM);
        leases.set(
                "survey",
                new DhcpLeaseSpec(null, new Mac(1000).toString(), null, null, null, "n1", List.of(), null, false),
                null,
                now);
        run(300_000);
        assertThat(kinds()).containsOnly(Query.Kind.INFORM, Query.Kind.DISCOVER).hasSize(9);
        DhcpNews news = leases.news(List.of("survey"), now);
        assertThat(news.holds()).isEmpty();
        assertThat(news.reports().get("survey").over(null).orElseThrow())
                .returns(State.Asking, DhcpLeaseStatus::state)
                .returns(List.of(SERVER.toString(), RIVAL.toString()), DhcpLeaseStatus::otherServers);
    }

    @Test
    void aClockThatIsSetBackDoesNotStopTheTries() {
        servers.clear();
        want(0);
        run(20_000);
        now -= 86_400_000;
        servers.put(SERVER, _ -> true);
        run(2_000);
        assertThat(status().state()).isEqualTo(State.Bound);
    }

    private Optional<DhcpLeaseStatus> report(DhcpLeaseStatus stored) {
        return leases.clients().get("s0").report("n1", now).over(stored);
    }

    @Test
    void aStandbyOnlyPutsALeaseInDoubtAndClearsThatOnceItIsGrantedAgain() {
        bind();
        DhcpLeaseStatus stored = status();
        holder = "n2";
        servers.clear();
        run(1_000_000);
        assertThat(report(stored)).as("the keeper's head start").isEmpty();
        run(100_000);
        DhcpLeaseStatus doubt = report(stored).orElseThrow();
        assertThat(doubt).matches(DhcpLeaseStatus::grantIsInDoubt).returns(Loss.Expired, DhcpLeaseStatus::loss);
        assertThat(report(doubt)).isEmpty();
        assertThat(DhcpLeaseReport.ofKeeper(stored, doubt)).isEmpty();
        assertThat(DhcpLeaseReport.ofKeeper(status(), doubt)).contains(status());

        servers.put(SERVER, _ -> true);
        run(9_000);
        assertThat(withheld()).isEmpty();
        assertThat(report(doubt)).contains(status());
    }

    @Test
    void aStandbyLeavesReclaimingToTheKeeperAndBelievesWhatItOverhears() {
        bind();
        holder = "n2";
        run(1);
        staysBound();
        overhear(Reply.Kind.NAK, null);
        run(3_000);
        overhear(Reply.Kind.OFFER, ADDRESS);
        overhear(Reply.Kind.ACK, ADDRESS);
        run(100_000);
        assertThat(sent).isEmpty();
        overhear(Reply.Kind.OFFER, ADDRESS.plus(1));
        assertThat(withheld()).containsExactly(ADDRESS);
    }

    private void overhear(Reply.Kind kind, Ip address) {
        leases.received("eth0", new Reply(kind, 7, new Mac(1000), new Mac(1), SERVER, address, 1000, 0, 0), now);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aNodeThatOnlyAdvertisesTheAddressKeepsItsOwnKnowledgeFresh(boolean advertises) {
        bind();
        leases.set("s0", leases.clients().get("s0").spec().keptBy("n2", List.of()), null, now);
        holder = null;
        routed = advertises;
        for (int minute = 0; minute < 50; minute++) {
            run(60_000);
        }
        assertThat(withheld().isEmpty()).isEqualTo(advertises);
        assertThat(sent).hasSize(advertises ? 3 : 0);
    }

    @Test
    void aServerThatWaitsForAClientToHaveAskedAWhileIsHeardAndNotBlamed() {
        servers.put(SERVER, query -> query.kind() == Query.Kind.INFORM || query.seconds() > 3);
        afterEachStep = () -> assertThat(status().obstacle()).isNull();
        want(0);
        run(10_000);
        assertThat(status().state()).isEqualTo(State.Bound);
        run(1_500_000);
        assertThat(withheld()).isEmpty();
    }

    private void staysBound() {
        afterEachStep = () -> {
            assertThat(withheld()).isEmpty();
            assertThat(status().state()).isEqualTo(State.Bound);
        };
    }

    @ParameterizedTest
    @CsvSource({"0, true", "600, true", "900, true", "990, true", "990, false"})
    void aServerThatReturnsBeforeTheLeaseEndsInterruptsNothing(int awaySeconds, boolean forgets) {
        bind();
        staysBound();
        offerDelayMs = 3_000;
        servers.clear();
        run(awaySeconds * 1000L);
        known.removeIf(_ -> forgets);
        servers.put(SERVER, _ -> true);
        run(2_000_000);
        assertThat(known).hasSize(1);
    }

    @Test
    void aRefusedAddressIsDroppedAsSoonAsTheServerOffersAnother() {
        bind();
        known.clear();
        firstAddress = ADDRESS.plus(1);
        answer = null;
        run(500_000);
        assertThat(withheld()).containsExactly(ADDRESS);
        assertThat(status().loss()).isEqualTo(Loss.Refused);
    }

    @Test
    void aRefusedAddressIsDroppedWithinHalfAMinuteIfNothingIsOffered() {
        bind();
        known.clear();
        servers.put(SERVER, query -> query.kind() != Query.Kind.DISCOVER);
        run(530_000);
        assertThat(withheld()).containsExactly(ADDRESS);
        assertThat(status().loss()).isEqualTo(Loss.Refused);
    }

    @Test
    void aServerThatHasStoppedIsNotSaidToAnswer() {
        offerDelayMs = 5_000;
        want(0);
        run(10_000);
        assertThat(kinds()).contains(Query.Kind.INFORM);
        servers.clear();
        afterEachStep = () -> assertThat(status().obstacle()).isNotIn(Obstacle.NoOffer, Obstacle.Dropped);
        run(1_100_000);
        assertThat(status().obstacle()).isEqualTo(Obstacle.NoServer);
    }

    @Test
    void aLeaseThatIsEndedWhileItsRequestIsUnderWayIsGivenBack() {
        servers.put(SERVER, query -> {
            if (query.kind() == Query.Kind.REQUEST) {
                leases.set("s0", leases.clients().get("s0").spec().released(), null, now);
                known.add(query.client());
            }
            return query.kind() != Query.Kind.REQUEST;
        });
        want(0);
        run(5_000);
        assertThat(kinds()).containsExactly(Query.Kind.DISCOVER, Query.Kind.REQUEST, Query.Kind.RELEASE);
        assertThat(known).isEmpty();
    }
}
