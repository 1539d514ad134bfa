package io.fairlead.cli.completion;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        header = "Prints the script that completes commands, flags and Services.",
        footer = {
            "%nAdd one of these to your shell's start-up file:",
            "  eval \"$(fairlead completion bash)\"",
            "  eval \"$(fairlead completion zsh)\""
        })
public final class CompletionCommand implements Runnable {
    private static final String BASH = """
            _fairlead() {
              local word
              COMPREPLY=()
              for word in $("${COMP_WORDS[0]}" __complete "${COMP_WORDS[@]:1:$COMP_CWORD}" 2>/dev/null); do
                [[ $word == :* ]] || COMPREPLY+=("$word")
              done
            }
            complete -o default -F _fairlead fairlead
            """;
    private static final String ZSH = """
            _fairlead() {
              local -a found
              found=(${${(f)"$("${words[1]}" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"}:#:*})
              compadd -a found || _files
            }
            (( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
            compdef _fairlead fairlead
            """;

    enum Shell {
        bash,
        zsh
    }

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    private Shell shell = Shell.bash;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public void run() {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        out.print(shell == Shell.bash ? BASH : ZSH);
        out.flush();
    }
}
