package io.fairlead.proxy.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.BalanceOptions.Algorithm;
import io.fairlead.model.annotations.BalanceOptions.ProxyProtocol;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
    private static final InetAddress CLIENT = InetAddress.ofLiteral("192.0.2.1");

    private final Scheduler<String> scheduler = new Scheduler<>(policy(Algorithm.ROUND_ROBIN, 0, 0), 3);
    private final Map<String, Ticket<String>> tickets = new HashMap<>();
    private long now;

    private static Policy policy(Algorithm algorithm, int limit, long affinityNanos) {
        return new Policy(
                new BalanceOptions(algorithm, limit, Duration.ofMinutes(1), ProxyProtocol.NONE),
                List.of(),
                Duration.ofNanos(affinityNanos));
    }

    /** One pod for each letter. A capital is terminating. */
    private static BalancedPort port(String name, String pods) {
        return new BalancedPort(
                name,
                Protocol.TCP,
                new InetSocketAddress(0),
                pods.chars()
                        .mapToObj(letter -> new Backend(
                                Character.toString(Character.toLowerCase(letter)),
                                "",
                                new InetSocketAddress(CLIENT, 80),
                                Character.isUpperCase(letter)))
                        .toList());
    }

    private static String said(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Granted granted -> granted.target().backend.pod();
            case Verdict.Queued _ -> "waits";
            case Verdict.Rejected rejected -> rejected.why().name();
        };
    }

    private static List<String> said(List<Scheduler.Settled<String>> settled) {
        return settled.stream()
                .map(one -> one.owner() + ":" + said(one.verdict()))
                .toList();
    }

    private List<String> serve(Policy policy, String pods) {
        return said(scheduler.update(policy, List.of(port("p", pods)), now));
    }

    private String ask(String owner, String port) {
        return said(scheduler.request(tickets.computeIfAbsent(owner, _ -> new Ticket<>(owner, port, CLIENT)), now));
    }

    private List<String> ask(String owners) {
        return owners.chars()
                .mapToObj(owner -> ask(Character.toString(owner), "p"))
                .toList();
    }

    private List<String> release(String owner) {
        return said(scheduler.release(tickets.get(owner), now));
    }

    private void fail(String owner) {
        scheduler.mark(tickets.get(owner).held, false, now);
        scheduler.giveBack(tickets.get(owner), now);
    }

    @ParameterizedTest
    @CsvSource({"ROUND_ROBIN, a", "LEAST_CONNECTIONS, b"})
    void onlyLeastConnectionsLooksAtWhoIsBusy(Algorithm algorithm, String expected) {
        serve(policy(algorithm, 0, 0), "abc");
        assertThat(ask("123")).containsExactly("a", "b", "c");
        release("2");
        assertThat(ask("4")).containsExactly(expected);
    }

    @Test
    void aClientsUsualPodIsWaitedForAsLongAsTheLast() {
        serve(policy(Algorithm.ROUND_ROBIN, 0, 1_000), "abc");
        assertThat(ask("first", "p")).isEqualTo("a");
        assertThat(scheduler.request(new Ticket<>("second", "p", CLIENT), now))
                .isInstanceOfSatisfying(
                        Verdict.Granted.class,
                        granted -> assertThat(granted.lastChance()).isTrue());
    }

    @Test
    void theQueueIsFirstComeAndBounded() {
        serve(policy(Algorithm.ROUND_ROBIN, 1, 0), "ab");
        assertThat(ask("123456")).containsExactly("a", "b", "waits", "waits", "waits", "QUEUE_FULL");
        assertThat(release("3")).isEmpty();
        assertThat(release("2")).containsExactly("4:b");
        assertThat(release("2")).isEmpty();
        assertThat(serve(policy(Algorithm.ROUND_ROBIN, 1, 0), "abc")).containsExactly("5:c");
    }

    @Test
    void theLimitSpansAPodsPorts() {
        scheduler.update(policy(Algorithm.ROUND_ROBIN, 1, 0), List.of(port("p", "a"), port("q", "a")), now);
        assertThat(List.of(ask("1", "p"), ask("2", "q"))).containsExactly("a", "waits");
        assertThat(release("1")).containsExactly("2:a");
    }

    @Test
    void aPodThatFlapsKeepsItsCount() {
        Policy one = policy(Algorithm.ROUND_ROBIN, 1, 0);
        serve(one, "a");
        ask("12");
        assertThat(serve(one, "")).containsExactly("2:NO_PODS");
        serve(one, "a");
        assertThat(ask("3")).containsExactly("waits");
    }

    @ParameterizedTest
    @CsvSource({"Ab, b", "A, a"})
    void terminatingPodsAreTheLastResort(String pods, String expected) {
        serve(policy(Algorithm.ROUND_ROBIN, 0, 0), pods);
        assertThat(ask("12")).containsOnly(expected);
    }

    @Test
    void aRetryKeepsItsPlaceAndWaitsForAPodThatWorks() {
        serve(policy(Algorithm.ROUND_ROBIN, 1, 0), "ab");
        ask("123");
        fail("1");
        assertThat(ask("1")).containsExactly("waits");
        assertThat(release("2")).containsExactly("1:b");
    }

    @Test
    void whenEveryPodHasFailedEachIsStillTriedOnce() {
        serve(policy(Algorithm.ROUND_ROBIN, 0, 0), "ab");
        for (String owner : List.of("1", "2")) {
            assertThat(ask(owner)).containsExactly("a");
            fail(owner);
            assertThat(ask(owner)).containsExactly("b");
            fail(owner);
            assertThat(ask(owner)).containsExactly("PODS_UNREACHABLE");
        }
    }

    @Test
    void affinityLastsWhileTheClientReturnsAndThePodStays() {
        Policy sticky = policy(Algorithm.ROUND_ROBIN, 0, 10);
        serve(sticky, "abc");
        assertThat(ask("1")).containsExactly("a");
        now = 10;
        assertThat(ask("2")).containsExactly("a");
        now = 20;
        assertThat(ask("3")).containsExactly("a");
        now = 31;
        assertThat(ask("4")).containsExactly("b");
        serve(sticky, "aBc");
        assertThat(ask("56")).containsExactly("a", "a");
    }

    @Test
    void aClientWaitsForItsOwnPodRatherThanLoseIt() {
        serve(policy(Algorithm.ROUND_ROBIN, 1, 10), "ab");
        assertThat(ask("12")).containsExactly("a", "waits");
        assertThat(release("1")).containsExactly("2:a");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void noPodPassesItsLimitAndNobodyWaitsBesideAFreePod(long seed) {
        Random random = new Random(seed);
        Policy two = policy(random.nextBoolean() ? Algorithm.ROUND_ROBIN : Algorithm.LEAST_CONNECTIONS, 2, 0);
        List<String> sets = List.of("abc", "ab", "bcd", "d");
        String pods = "abc";
        serve(two, pods);
        for (int step = 0; step < 3_000; step++) {
            String owner = "" + random.nextInt(12);
            if (random.nextInt(20) == 0) {
                pods = sets.get(random.nextInt(sets.size()));
                serve(two, pods);
            } else if (tickets.containsKey(owner)) {
                release(owner);
                tickets.remove(owner);
            } else {
                ask(owner, "p");
            }
            Map<String, Long> held = tickets.values().stream()
                    .filter(ticket -> ticket.held != null)
                    .collect(Collectors.groupingBy(ticket -> ticket.held.backend.pod(), Collectors.counting()));
            assertThat(held.values()).allMatch(count -> count <= 2);
            if (scheduler.queued() > 0) {
                assertThat(pods.chars()).allMatch(pod -> held.getOrDefault(Character.toString(pod), 0L) == 2);
            }
        }
    }
}
