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
        Spec;

        Problem fault(String reason, String message) {
            return new Problem(Severity.Fault, this, reason, message);
        }

        Problem warning(String reason, String message) {
            return new Problem(Severity.Warning, this, reason, message);
        }

        Problem note(String reason, String message) {
            return new Problem(Severity.Note, this, reason, message);
        }
    }

    static final Comparator<Problem> WORST_FIRST =
            Comparator.comparing(Problem::severity).thenComparing(Problem::hop);

    static Problem of(Hop hop, Finding finding) {
        Severity severity =
                finding.countsAsFault() ? Severity.Fault : finding.warning() ? Severity.Warning : Severity.Note;
        return new Problem(severity, hop, finding.reason(), finding.message());
    }

    Problem asWarning() {
        return hop.warning(reason, message);
    }

    static boolean noFault(List<Problem> problems) {
        return problems.stream().noneMatch(problem -> problem.severity == Severity.Fault);
    }
}
