package io.fairlead.cli.diagnosis;

import io.fairlead.api.Finding;
import java.util.Comparator;
import java.util.List;

/**
 * Something to know about one hop.
 *
 * @param reason one word, for programs
 * @param message the cause and the cure
 */
public record Problem(Severity severity, Hop hop, String reason, String message) {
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
        Spec
    }

    static final Comparator<Problem> WORST_FIRST =
            Comparator.comparing(Problem::severity).thenComparing(Problem::hop);

    static Problem fault(Hop hop, String reason, String message) {
        return new Problem(Severity.Fault, hop, reason, message);
    }

    static Problem warning(Hop hop, String reason, String message) {
        return new Problem(Severity.Warning, hop, reason, message);
    }

    static Problem note(Hop hop, String reason, String message) {
        return new Problem(Severity.Note, hop, reason, message);
    }

    static Problem of(Hop hop, Finding finding) {
        Severity severity =
                finding.countsAsFault() ? Severity.Fault : finding.warning() ? Severity.Warning : Severity.Note;
        return new Problem(severity, hop, finding.reason(), finding.message());
    }

    Problem asWarning() {
        return warning(hop, reason, message);
    }

    static boolean noFault(List<Problem> problems) {
        return problems.stream().noneMatch(problem -> problem.severity == Severity.Fault);
    }
}
