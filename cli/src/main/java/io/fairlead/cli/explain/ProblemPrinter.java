package io.fairlead.cli.explain;

import io.fairlead.cli.Screen;
import io.fairlead.cli.Screen.Cell;
import io.fairlead.cli.Screen.Colour;
import io.fairlead.cli.diagnosis.Problem;

/** Lays out a problem under a heading in the colour of its severity. */
public record ProblemPrinter(Screen screen) {
    public void print(Problem problem) {
        heading(problem.severity(), problem.reason());
        screen.paragraph("  ", problem.message());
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
