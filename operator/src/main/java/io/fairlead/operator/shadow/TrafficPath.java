package io.fairlead.operator.shadow;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.annotations.BalanceOptions;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which way a Service's traffic goes, and the condition that says so.
 *
 * @param reviewIn when the answer may change by time alone
 */
public record TrafficPath(
        boolean throughBalancer, Finding finding, @Nullable Duration reviewIn) {
    /** For running balancers to open a new shadow's ports. */
    static final Duration OPENING = Duration.ofSeconds(1);

    /** For balancer pods to be pulled and started. */
    static final Duration STARTING = Duration.ofMinutes(2);

    private static final String MEANWHILE = "kube-proxy spreads the connections, with no limit per pod.";

    /**
     * What is known of a Service that has a shadow.
     *
     * @param switched whether its traffic goes through the balancer now
     * @param holders the nodes that announce its addresses
     * @param balancerNodes the nodes that have a ready balancer
     */
    public record Facts(
            BalanceOptions.Reading reading,
            boolean switched,
            Duration shadowAge,
            Set<String> holders,
            Set<String> balancerNodes) {}

    public static TrafficPath of(Facts facts) {
        boolean ready = !facts.balancerNodes.isEmpty();
        boolean patient = facts.shadowAge.compareTo(STARTING) < 0;
        if (ready && facts.switched) {
            return balanced(facts.reading);
        }
        if (ready && facts.shadowAge.compareTo(OPENING) < 0) {
            return starting(OPENING.minus(facts.shadowAge));
        }
        // Waiting for the holder's own balancer keeps the address, and its connections, where they are.
        if (ready && (facts.balancerNodes.containsAll(facts.holders) || !patient)) {
            return balanced(facts.reading);
        }
        return patient && !facts.switched
                ? starting(STARTING.minus(facts.shadowAge))
                : unavailable(
                        "No balancer pod is ready. Check the pods of the fairlead-balancer DaemonSet and their logs.",
                        null);
    }

    public static TrafficPath unavailable(String why, @Nullable Duration retry) {
        return direct(Reason.BalancerUnavailable, why + " Until then " + MEANWHILE, retry);
    }

    public static TrafficPath unsupported(String protocol) {
        return direct(
                Reason.UnsupportedProtocol,
                "The balancer does not carry %s; move that port to a Service of its own. Until then %s"
                        .formatted(protocol, MEANWHILE),
                null);
    }

    public static TrafficPath unwanted(BalanceOptions.Reading reading) {
        return reading.problems().isEmpty()
                ? direct(Reason.BalancingOff, "No annotation asks for the balancer, so " + MEANWHILE, null)
                : direct(
                        Reason.InvalidAnnotation,
                        String.join(" ", reading.problems()) + " Until then " + MEANWHILE,
                        null);
    }

    public TrafficPath reviewedIn(Duration delay) {
        return new TrafficPath(throughBalancer, finding, delay);
    }

    private static TrafficPath starting(Duration reviewIn) {
        return direct(Reason.BalancerStarting, "The balancer is starting. Until it is ready " + MEANWHILE, reviewIn);
    }

    private static TrafficPath direct(Reason reason, String message, @Nullable Duration reviewIn) {
        return new TrafficPath(false, Finding.of(Names.BALANCED, reason, message), reviewIn);
    }

    private static TrafficPath balanced(BalanceOptions.Reading reading) {
        BalanceOptions options = reading.options();
        String summary = "Traffic goes through the balancer: " + options.algorithm()
                + (options.limited() ? ", at most " + options.maxConcurrency() + " at once per pod." : ".");
        Finding finding = reading.problems().isEmpty()
                ? Finding.of(Names.BALANCED, Reason.Balanced, summary)
                : Finding.of(
                        Names.BALANCED,
                        Reason.BalancedWithWarnings,
                        summary + " " + String.join(" ", reading.problems()));
        return new TrafficPath(true, finding, null);
    }
}
