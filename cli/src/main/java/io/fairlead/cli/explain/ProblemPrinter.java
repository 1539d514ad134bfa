package io.fairlead.cli.explain;

import io.fairlead.cli.Screen;
import io.fairlead.cli.Screen.Cell;
import io.fairlead.cli.Screen.Colour;
import io.fairlead.cli.diagnosis.Problem;
import org.jspecify.annotations.Nullable;

/** Lays out a problem under a heading in the colour of its severity. */
public record ProblemPrinter(Screen screen) {
    public void print(Problem problem) {
        heading(problem.severity(), problem.reason());
        text(problem.message(), problem.command());
    }

    /** A command is never wrapped, so that it can be copied. */
    public void text(String message, @Nullable String command) {
        screen.paragraph("  ", message);
        if (command != null) {
            screen.line("    " + command);
        }
    }

    public void heading(Problem.Severity severity, String text) {
        Colour colour = switch (severity) {
            case Fault -> Colour.RED;
            case Warning -> Colour.YELLOW;
            case Note -> Colour.BOLD;
        };
        screen.line("");
        screen.line(Cell.of(severity + ": " + text, colour));
    }
}
