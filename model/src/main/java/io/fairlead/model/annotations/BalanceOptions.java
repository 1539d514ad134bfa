package io.fairlead.model.annotations;

import io.fairlead.model.text.Durations;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What a Service's annotations ask of the balancer.
 *
 * @param maxConcurrency per pod; 0 for no limit
 */
public record BalanceOptions(
        Algorithm algorithm, int maxConcurrency, Duration queueTimeout, ProxyProtocol proxyProtocol) {
    public static final String BALANCE = "fairlead.io/balance";
    public static final String MAX_CONCURRENCY = "fairlead.io/max-concurrency";
    public static final String QUEUE_TIMEOUT = "fairlead.io/queue-timeout";
    public static final String PROXY_PROTOCOL = "fairlead.io/proxy-protocol";
    public static final List<String> ANNOTATIONS = List.of(BALANCE, MAX_CONCURRENCY, QUEUE_TIMEOUT, PROXY_PROTOCOL);

    public static final BalanceOptions DEFAULT =
            new BalanceOptions(Algorithm.ROUND_ROBIN, 0, Duration.ofMinutes(1), ProxyProtocol.NONE);

    private static final int HIGHEST_LIMIT = 10_000;
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    public enum Algorithm {
        ROUND_ROBIN,
        LEAST_CONNECTIONS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public enum ProxyProtocol {
        NONE,
        V1,
        V2
    }

    /**
     * Annotations as read. A bad value is left out and named among the problems, so it costs only its own effect.
     *
     * @param wanted whether any valid annotation asks for the balancer
     */
    public record Reading(boolean wanted, BalanceOptions options, List<String> problems) {}

    public boolean limited() {
        return maxConcurrency > 0;
    }

    /** Whether the pods may believe a PROXY header. A bad value counts, unless it plainly says no. */
    public static boolean expectsProxyHeader(Map<String, String> annotations) {
        String typed = annotations.getOrDefault(PROXY_PROTOCOL, "none");
        return !List.of("none", "off", "false", "no", "0", "disabled")
                .contains(typed.strip().toLowerCase(Locale.ROOT));
    }

    public static Reading read(Map<String, String> annotations) {
        List<String> problems = new ArrayList<>();
        var algorithm = value(
                annotations, BALANCE, BalanceOptions::parseAlgorithm, "round-robin or least-connections", problems);
        var limit = value(
                annotations,
                MAX_CONCURRENCY,
                BalanceOptions::parseLimit,
                "a whole number from 1 to " + HIGHEST_LIMIT,
                problems);
        var wait = value(
                annotations, QUEUE_TIMEOUT, BalanceOptions::parseWait, "a time from 1ms to 1h, such as 30s", problems);
        var proxy = value(annotations, PROXY_PROTOCOL, BalanceOptions::parseProxyProtocol, "v1 or v2", problems);
        if (wait.isPresent() && !annotations.containsKey(MAX_CONCURRENCY)) {
            problems.add(QUEUE_TIMEOUT + " has no effect without " + MAX_CONCURRENCY + ".");
        }
        return new Reading(
                algorithm.isPresent() || limit.isPresent() || proxy.isPresent(),
                new BalanceOptions(
                        algorithm.orElse(limit.isPresent() ? Algorithm.LEAST_CONNECTIONS : DEFAULT.algorithm),
                        limit.orElse(DEFAULT.maxConcurrency),
                        wait.orElse(DEFAULT.queueTimeout),
                        proxy.orElse(DEFAULT.proxyProtocol)),
                List.copyOf(problems));
    }

    /** The annotations that read back as these options. */
    public Map<String, String> toAnnotations() {
        Map<String, String> annotations = new TreeMap<>(Map.of(BALANCE, algorithm.toString()));
        if (limited()) {
            annotations.put(MAX_CONCURRENCY, Integer.toString(maxConcurrency));
            annotations.put(QUEUE_TIMEOUT, queueTimeout.toMillis() + "ms");
        }
        if (proxyProtocol != ProxyProtocol.NONE) {
            annotations.put(PROXY_PROTOCOL, proxyProtocol.name().toLowerCase(Locale.ROOT));
        }
        return annotations;
    }

    private static <T> Optional<T> value(
            Map<String, String> annotations,
            String key,
            Function<String, Optional<T>> parser,
            String expected,
            List<String> problems) {
        String typed = annotations.get(key);
        if (typed == null) {
            return Optional.empty();
        }
        Optional<T> value = parser.apply(typed.strip().toLowerCase(Locale.ROOT));
        if (value.isEmpty()) {
            problems.add("%s is %s, which is ignored; use %s.".formatted(key, Text.quote(typed), expected));
        }
        return value;
    }

    private static Optional<Algorithm> parseAlgorithm(String text) {
        return switch (text.replaceAll("[-_ ]", "")) {
            case "roundrobin" -> Optional.of(Algorithm.ROUND_ROBIN);
            case "leastconnections" -> Optional.of(Algorithm.LEAST_CONNECTIONS);
            default -> Optional.empty();
        };
    }

    private static Optional<Integer> parseLimit(String text) {
        return Optional.of(text)
                .filter(digits -> digits.matches("[0-9]{1,9}"))
                .map(Integer::valueOf)
                .filter(limit -> limit >= 1 && limit <= HIGHEST_LIMIT);
    }

    private static Optional<Duration> parseWait(String text) {
        return Durations.parse(text).filter(wait -> wait.isPositive() && wait.compareTo(LONGEST_WAIT) <= 0);
    }

    private static Optional<ProxyProtocol> parseProxyProtocol(String text) {
        return switch (text) {
            case "v1", "1" -> Optional.of(ProxyProtocol.V1);
            case "v2", "2" -> Optional.of(ProxyProtocol.V2);
            default -> Optional.empty();
        };
    }
}
