package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A Markdown page whose commands a test runs, so that the page cannot go wrong unseen. */
public record Page(Path file) {
    public static final Page README = new Page(Path.of("README.md"));
    public static final Page INSTALL = new Page(Path.of("docs/install.md"));

    private static final Pattern CODE = Pattern.compile("(?s)```\\w*\\n(.*?)```|`([^`]+)`");

    /** Returns the one block or span of code that has this text in it. */
    public String code(String text) {
        List<String> found = CODE.matcher(Io.get(() -> Files.readString(file)))
                .results()
                .map(code -> code.group(code.group(1) == null ? 2 : 1).strip())
                .filter(code -> code.contains(text))
                .toList();
        assertThat(found).as("the code with \"%s\" in %s", text, file).hasSize(1);
        return found.getFirst();
    }

    /** Returns the one indented command that starts with this text. */
    public String line(String start) {
        List<String> found = Io.get(() -> Files.readAllLines(file)).stream()
                .filter(line -> line.startsWith("    " + start))
                .toList();
        assertThat(found).as("the command \"%s\" in %s", start, file).hasSize(1);
        return found.getFirst().strip();
    }
}
