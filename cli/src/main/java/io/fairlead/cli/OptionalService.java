package io.fairlead.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The parameter of a command that looks at one Service, or else at all. */
public final class OptionalService {
    @Parameters(
            arity = "0..2",
            paramLabel = "[SERVICE]",
            hideParamSyntax = true,
            description = "NAME, svc/NAME or NAMESPACE/NAME, of any type.")
    private List<String> words = new ArrayList<>();

    public ServiceName.@Nullable Typed typed() {
        return words.isEmpty() ? null : ServiceName.parse(String.join(" ", words));
    }
}
