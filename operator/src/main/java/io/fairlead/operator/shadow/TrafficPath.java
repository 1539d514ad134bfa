package io.fairlead.operator.shadow;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.text.Text;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which way a Service's traffic goes, and the condition that says so.
 *
 * @param finding null while a confirmation is on its way
 * @param reviewIn when the answer may change by time alone
 */
public record TrafficPath(
        boolean throughBalancer,
        @Nullable Finding finding,
        @Nullable Duration reviewIn) {
    static final Duration CONFIRMING = Duration.ofMillis(Timers.IN_USE.balancerConfirmationMs());

    /** For balancer pods to be pulled and started. */
    static final Duration STARTING = Duration.ofMinutes(2);

    private static final String CHECK_BALANCERS = "Check the pods of the fairlead-balancer DaemonSet and their logs.";
    private static final String MEANWHILE = "kube-proxy spreads the connections, with no limit per pod.";
    private static final String REFUSED =
            "connections are refused, because a client that reached the pods in another way could send a PROXY header of its own.";

    /**
     * What is known of a Service that has a shadow.
     *
     * @param guarded whether its pods believe a PROXY header, so that kube-proxy must never serve it
     * @param switched whether its traffic goes through the balancer now
     * @param holders the nodes that announce its addresses
     * @param balancerNodes the nodes that have a ready balancer
     * @param confirmations by node, whether its balancer serves the shadow as it is now
     */
    public record Facts(
            BalanceOptions.Reading reading,
            boolean guarded,
            boolean switched,
            Duration shadowAge,
            Set<String> holders,
            Set<String> balancerNodes,
            Map<String, Boolean> confirmations) {
        /** The holders whose ready balancers do not confirm it. */
        List<String> doubters() {
            return holders.stream()
                    .filter(node -> balancerNodes.contains(node) && !confirmations.getOrDefault(node, false))
                    .sorted()
                    .toList();
        }
    }

    /**
     * Returns the way for a Service that has a shadow.
     *
     * @param doubtedFor how long {@link Facts#doubters} has not been empty
     * @param readyFor how long some balancer has been ready while the traffic was not switched
     */
    public static TrafficPath of(Facts facts, Duration doubtedFor, Duration readyFor) {
        boolean ready = !facts.balancerNodes.isEmpty();
        // Balancers that return together do not do so at one instant, and the first may not be the holder's.
        Duration patience = Collections.max(
                List.of(STARTING.minus(facts.shadowAge), ready ? CONFIRMING.minus(readyFor) : Duration.ZERO));
        boolean patient = patience.isPositive();
        if (ready && facts.switched) {
            return facts.doubters().isEmpty() ? balanced(facts.reading) : unconfirmed(facts, doubtedFor);
        }
        Set<String> serving = facts.balancerNodes.stream()
                .filter(node -> facts.confirmations.getOrDefault(node, false))
                .collect(toSet());
        // Waiting for the holder's own balancer keeps the address, and its connections, where they are.
        boolean holdersServe = serving.containsAll(facts.holders)
                || (!patient && facts.doubters().isEmpty());
        if (!serving.isEmpty() && holdersServe) {
            return balanced(facts.reading);
        }
        String why = ready ? "No balancer has confirmed that it serves this Service. " : "No balancer pod is ready. ";
        return patient && !facts.switched
                ? starting(facts.guarded, patience)
                : unavailable(facts.guarded, why + CHECK_BALANCERS, null);
    }

    public static TrafficPath unavailable(boolean guarded, String why, @Nullable Duration retry) {
        return direct(Reason.BalancerUnavailable, why + " Until then " + meanwhile(guarded), retry);
    }

    private static String meanwhile(boolean guarded) {
        return guarded ? REFUSED : MEANWHILE;
    }

    public static TrafficPath unknownHeader(String typed) {
        return direct(
                Reason.InvalidAnnotation,
                "%s is %s; use v1 or v2, or remove it. Until then %s"
                        .formatted(BalanceOptions.PROXY_PROTOCOL, Text.quote(typed), REFUSED),
                null);
    }

    public static TrafficPath withSctp(boolean guarded) {
        return direct(
                Reason.UnsupportedProtocol,
                "The balancer does not carry SCTP; move that port to a Service of its own. Until then "
                        + meanwhile(guarded),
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

    TrafficPath reviewedIn(Duration delay) {
        return new TrafficPath(
                throughBalancer, finding, reviewIn == null || delay.compareTo(reviewIn) < 0 ? delay : reviewIn);
    }

    TrafficPath saying(String more) {
        return new TrafficPath(
                throughBalancer,
                finding == null ? null : finding.withMessage(finding.message() + " " + more),
                reviewIn);
    }

    /** The traffic stays, since such a balancer goes on with what it last heard, and a switch would break connections. */
    private static TrafficPath unconfirmed(Facts facts, Duration doubtedFor) {
        Duration left = CONFIRMING.minus(doubtedFor);
        String risk = facts.guarded
                ? "Unless it has heard that the pods expect a PROXY header, connections are refused. "
                : "";
        String message =
                "Traffic goes to the balancer on node %s, which does not confirm that it serves this Service as it is now. %s"
                        .formatted(facts.doubters().getFirst(), risk + CHECK_BALANCERS);
        return left.isPositive()
                ? new TrafficPath(true, null, left)
                : new TrafficPath(true, Finding.of(Names.BALANCED, Reason.BalancerUnconfirmed, message), null);
    }

    private static TrafficPath starting(boolean guarded, Duration reviewIn) {
        return direct(
                // Only where kube-proxy serves meanwhile is the wait no fault.
                guarded ? Reason.BalancerUnavailable : Reason.BalancerStarting,
                "The balancer is starting. Until it is ready " + meanwhile(guarded),
                reviewIn);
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
