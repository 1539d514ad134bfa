package io.fairlead.bgp.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.bgp.bfd.BfdSettings;
import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.message.Message;
import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.message.Open;
import io.fairlead.bgp.message.Update;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest {
    private static final Subnet ONE = Subnet.parse("192.0.2.1/32");
    private static final Subnet TWO = Subnet.parse("192.0.2.2/32");
    private static final LocalEnd LOCAL = new LocalEnd(Ip.parse("10.0.0.2"), List.of(), true);
    private static final PeerSettings USUAL = settings("10.0.0.1", 90, 10, true);

    private final List<Message> sent = new ArrayList<>();
    private final List<Long> dialledAt = new ArrayList<>();
    private long now;
    private LocalEnd local = LOCAL;
    private long unacknowledgedMs;
    private Session session = start(false);

    private static PeerSettings settings(String router, int holdSeconds, int redialSeconds, boolean graceful) {
        return new PeerSettings(
                new PeerSettings.Dial(Ip.parse(router), 179, null, null, "secret"),
                65001,
                new PeerSettings.ExpectedAs.Exactly(65000),
                null,
                Set.of(Family.values()),
                new PeerSettings.Timers(holdSeconds, null, Duration.ofSeconds(redialSeconds), 18),
                graceful,
                new BfdSettings(300, 300, 3, false, false, 1));
    }

    private Session start(boolean afterBoot) {
        return new Session(
                USUAL,
                afterBoot,
                new Session.Wire() {
                    @Override
                    public void dial() {
                        dialledAt.add(now);
                    }

                    @Override
                    public void send(Message message) {
                        sent.add(message);
                    }

                    @Override
                    public long unacknowledgedMs() {
                        return unacknowledgedMs;
                    }

                    @Override
                    public void close() {}
                },
                now);
    }

    private void pass(long ms) {
        long end = now + ms;
        while (session.dueMs() <= end) {
            now = Math.max(now, session.dueMs());
            session.tick(now);
        }
        now = end;
    }

    private void open(long as, int holdSeconds, String routerId) {
        pass(session.dueMs() - now);
        session.connected(local, now);
        session.received(
                new Open(as, holdSeconds, Ip.parse(routerId), Set.of(Family.values()), true, false, null), now);
    }

    private void establish(int holdSeconds) {
        open(65000, holdSeconds, "10.0.0.1");
        sent.clear();
        session.received(new Message.Keepalive(), now);
        assertThat(session.standing().established()).isTrue();
    }

    private List<String> takeUpdates() {
        List<String> updates = sent.stream()
                .flatMap(message -> switch (message) {
                    case Update.Announce announce -> Stream.of("+" + announce.prefixes());
                    case Update.Withdraw withdraw -> Stream.of("-" + withdraw.prefixes());
                    case Update.EndOfRoutes end -> Stream.of("end of " + end.family());
                    default -> Stream.empty();
                })
                .toList();
        sent.clear();
        return updates;
    }

    @Test
    void onlyChangesAreSentAndTheEndOfRoutesWaitsUntilAllAreKnown() {
        Subnet ipv6 = Subnet.parse("2001:db8::1/128");
        session.announce(new Routes(Map.of(ONE, Attributes.NONE, ipv6, Attributes.NONE), false));
        establish(90);
        assertThat(takeUpdates()).as("from a node with no IPv6 address").containsExactly("+[192.0.2.1/32]");
        session.announce(new Routes(Map.of(TWO, Attributes.NONE), true));
        assertThat(takeUpdates()).containsExactly("+[192.0.2.2/32]", "-[192.0.2.1/32]", "end of IPv4");
        session.announce(new Routes(Map.of(TWO, Attributes.NONE), true));
        assertThat(takeUpdates()).isEmpty();
        session.closed(now);
        establish(90);
        assertThat(takeUpdates()).containsExactly("+[192.0.2.2/32]", "end of IPv4");
    }

    @Test
    void aFloodOfRequestsToRefreshIsAnsweredOnceASecond() {
        session.announce(new Routes(Map.of(ONE, Attributes.NONE), false));
        establish(90);
        sent.clear();
        for (int i = 0; i < 2_500; i++) {
            session.received(new Message.Refresh(Family.IPv4), now);
            pass(1);
        }
        assertThat(takeUpdates()).hasSize(3);
    }

    @Test
    void theShorterHoldTimeCountsAndAnyMessageRenewsIt() {
        establish(9);
        pass(8_000);
        session.received(new Message.Ignored(), now);
        pass(8_999);
        assertThat(sent).hasSize(5).containsOnly(new Message.Keepalive());
        pass(1);
        assertThat(sent.getLast()).isEqualTo(Notification.HOLD_TIME_OVER);
        assertThat(session.standing().trouble().kind()).isEqualTo(Trouble.Kind.HoldTimeExpired);
    }

    @Test
    void aRouterThatFallsSilentAfterItsOpenIsGivenUpEvenWithNoHoldTime() {
        open(65000, 0, "10.0.0.1");
        pass(30_000);
        assertThat(session.standing().trouble().kind()).isEqualTo(Trouble.Kind.HoldTimeExpired);
        establish(0);
        assertThat(session.dueMs()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void redialsSlowDownAndATimeOutMentionsThePasswordWithoutShowingIt() {
        for (int i = 0; i < 8; i++) {
            pass(session.dueMs() - now);
            session.failedToDial(Trouble.refused(USUAL.dial()), now);
        }
        assertThat(dialledAt).containsExactly(0L, 500L, 1_500L, 3_500L, 7_500L, 15_500L, 25_500L, 35_500L);
        pass(20_000);
        assertThat(session.standing().trouble().message())
                .contains("A wrong password")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "65009, 90, 10.0.0.1, 2, 'is in AS 65009, and Fairlead expects AS 65000'",
        "65000, 2, 10.0.0.1, 6, hold time below 3 s",
        "65000, 90, 0.0.0.0, 3, no router ID"
    })
    void aBadOpenIsNamedEvenWhileTheRouterTurnsTheNextAttemptsAway(
            long as, int holdSeconds, String routerId, int subcode, String words) {
        open(as, holdSeconds, routerId);
        assertThat(sent.getLast()).isEqualTo(Notification.of(2, subcode));
        pass(500);
        session.connected(LOCAL, now);
        session.closed(now);
        assertThat(session.standing().trouble().message()).contains(words);
    }

    @Test
    void aRoutersFarewellStaysText() {
        establish(90);
        session.received(Notification.of(6, 2, 4, 'a', '\n', 0x1b, 'b'), now);
        assertThat(session.standing().trouble().message())
                .endsWith("an administrator shut the session down (NOTIFICATION 6/2), saying \"a  b\".");
    }

    @Test
    void whatNeedsNoNewSessionChangesInPlace() {
        establish(60);
        PeerSettings next = settings("10.0.0.1", 120, 1, true);
        session.change(next, true, now);
        assertThat(session.settings())
                .as("with the router's shorter hold time still in force")
                .isEqualTo(next);
        assertThat(session.standing().established()).isTrue();
        assertThat(session.standing().changing()).isFalse();
    }

    @Test
    void aNewSessionWaitsForItsTurnAndIsOpenedWithNoFarewell() {
        establish(90);
        PeerSettings next = settings("10.0.0.1", 30, 1, true);
        session.change(next, false, now);
        assertThat(session.standing().changing()).isTrue();
        assertThat(session.settings()).isEqualTo(settings("10.0.0.1", 90, 1, true));

        session.change(next, true, now);
        pass(0);
        session.connected(LOCAL, now);
        session.closed(now);
        assertThat(sent).singleElement().extracting("holdSeconds").isEqualTo(30);
        assertThat(session.standing().trouble())
                .as("while the router clears up")
                .isNull();
        establish(90);
        assertThat(session.standing().changing()).isTrue();
        pass(2_000);
        assertThat(session.standing().changing()).isFalse();
        assertThat(session.standing().drops()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1, false", "10.0.0.7, true"})
    void aRouterThatWillNotKeepTheRoutesOrSeeTheNodeAgainGetsAFarewell(String router, boolean graceful) {
        session.change(settings("10.0.0.1", 90, 10, graceful), false, now);
        establish(90);
        session.change(settings(router, 30, 10, graceful), true, now);
        assertThat(sent).containsExactly(Notification.SETTINGS_CHANGED);
    }

    @Test
    void aSessionThatIsDownTakesACorrectionAtOnce() {
        pass(60_000);
        session.change(settings("10.0.0.7", 90, 10, true), false, now);
        pass(0);
        assertThat(dialledAt.getLast()).isEqualTo(now);
        assertThat(session.settings().dial().address()).isEqualTo(Ip.parse("10.0.0.7"));
    }

    @Test
    void aRouterThatRestartsIsDialledEverySecond() {
        establish(90);
        session.closed(now);
        for (int i = 0; i < 20; i++) {
            pass(session.dueMs() - now);
            session.failedToDial(Trouble.refused(USUAL.dial()), now);
        }
        assertThat(now).isEqualTo(19_500);
        assertThat(session.standing().drops()).isOne();
    }

    @Test
    void anAbsentRouterKeepsItsOneCauseThroughAnOddTimeOut() {
        pass(0);
        session.failedToDial(Trouble.absent(USUAL.dial()), now);
        pass(12_000);
        assertThat(session.standing().trouble()).isEqualTo(Trouble.absent(USUAL.dial()));
        pass(30_000);
        assertThat(session.standing().trouble().kind()).isEqualTo(Trouble.Kind.TimedOut);
    }

    @ParameterizedTest
    @CsvSource({"990, true", "1900, false"})
    void silentBfdEndsTheSessionOnlyIfTcpIsSilentToo(long silentMs, boolean stays) {
        establish(90);
        session.pathFailed(now);
        unacknowledgedMs = silentMs;
        pass(1_000);
        assertThat(session.standing().established()).isEqualTo(stays);
        assertThat(sent.contains(Notification.BFD_DOWN)).isNotEqualTo(stays);
    }

    @Test
    void bfdBeginsEarlyOnlyForARouterThatKeepsTurningTheNodeAway() {
        while (now < 5_000) {
            assertThat(session.needsBfd(now)).isFalse();
            pass(session.dueMs() - now);
            session.connected(LOCAL, now);
            session.closed(now);
        }
        assertThat(session.needsBfd(now)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"false, true, true, true", "true, true, false, true", "false, false, false, false"})
    void forwardingIsSaidToHaveGoneOnOnlyIfItHas(boolean afterBoot, boolean forwards, boolean first, boolean second) {
        session = start(afterBoot);
        session.setForwarding(forwards);
        for (boolean expected : List.of(first, second)) {
            sent.clear();
            open(65000, 90, "10.0.0.1");
            assertThat(((Open) sent.getFirst()).restart().keptForwarding()).isEqualTo(expected);
            session.received(new Message.Keepalive(), now);
            session.closed(now);
        }
    }

    @Test
    void aNextHopStaysWhileTheNodeHasItAndIsThenReplaced() {
        Ip old = Ip.parse("2001:db8:2::2");
        Ip fresh = Ip.parse("2001:db8:1::2");
        local = new LocalEnd(LOCAL.address(), List.of(old), true);
        session.announce(new Routes(Map.of(Subnet.parse("2001:db8::1/128"), Attributes.NONE), false));
        establish(90);
        sent.clear();
        session.addressesAre(new LocalEnd(LOCAL.address(), List.of(fresh, old), true));
        assertThat(sent).isEmpty();
        session.addressesAre(new LocalEnd(LOCAL.address(), List.of(fresh), true));
        assertThat(sent).singleElement().extracting("nextHops").isEqualTo(List.of(fresh));
    }
}
