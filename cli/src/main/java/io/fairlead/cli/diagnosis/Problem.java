package io.fairlead.cli.diagnosis;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fairlead.api.Finding;
import io.fairlead.cluster.health.WayBackTrouble;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something to know about one hop.
 *
 * @param reason one word, for programs
 * @param message the cause and the cure
 * @param command the cure as one line for a shell, where the message leads up to one
 */
public record Problem(
        Severity severity,
        Hop hop,
        String reason,
        String message,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String command) {
    /** Only a fault makes a Service unhealthy. */
    public enum Severity {
        Fault,
        Warning,
        Note
    }

    /** In the order in which traffic meets them. */
    public enum Hop {
        Installation,
        Address,
        Announcement,
        Port,
        TargetPort,
        Pods,
        Network,
        Spec;

        Problem fault(String reason, String message) {
            return new Problem(Severity.Fault, this, reason, message, null);
        }

        Problem warning(String reason, String message) {
            return new Problem(Severity.Warning, this, reason, message, null);
        }

        Problem note(String reason, String message) {
            return new Problem(Severity.Note, this, reason, message, null);
        }
    }

    static final Comparator<Problem> WORST_FIRST =
            Comparator.comparing(Problem::severity).thenComparing(Problem::hop);

    static Problem of(Hop hop, Finding finding) {
        Severity severity =
                finding.countsAsFault() ? Severity.Fault : finding.warning() ? Severity.Warning : Severity.Note;
        return new Problem(severity, hop, finding.reason(), finding.message(), null);
    }

    static Problem of(WayBackTrouble trouble) {
        Problem told = of(Hop.Announcement, trouble.finding());
        return new Problem(told.severity, told.hop, told.reason, told.message, trouble.command());
    }

    Problem asWarning() {
        return hop.warning(reason, message);
    }

    static boolean noFault(List<Problem> problems) {
        return problems.stream().noneMatch(problem -> problem.severity == Severity.Fault);
    }
}
