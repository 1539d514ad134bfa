package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Io;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every link in a Markdown file, and every mention of the manual in another file, leads somewhere. */
class ManualLinksTest {
    private static final Path CHECKOUT = Path.of("").toAbsolutePath();
    private static final Path MANUAL = CHECKOUT.resolve("docs");
    private static final Pattern FENCED_CODE = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern INLINE_CODE = Pattern.compile("`[^`\\n]*`");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern MENTION = Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

    @Test
    void everyRelativeLinkResolves() throws IOException {
        List<Path> pages = sources().stream().filter(ManualLinksTest::isPage).toList();
        assertThat(pages).contains(CHECKOUT.resolve("README.md"), MANUAL.resolve("install.md"));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            brokenLinks(page).forEach(link -> broken.add(CHECKOUT.relativize(page) + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheProductNamesExists() throws IOException {
        List<String> mentions = new ArrayList<>();
        for (Path file : sources()) {
            if (!isPage(file)) {
                mentions.addAll(matches(MENTION, Files.readString(file, ISO_8859_1)));
            }
        }
        assertThat(mentions).isNotEmpty().allMatch(link -> resolves(CHECKOUT.resolve("README.md"), link));
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        List<String> listed = links(MANUAL.resolve("README.md"));
        List<String> pages = sources().stream()
                .filter(file -> file.startsWith(MANUAL) && isPage(file) && !file.endsWith("README.md"))
                .map(page -> MANUAL.relativize(page).toString())
                .toList();
        assertThat(listed).containsAll(pages);
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("other.md"), "## `Ready`, on a pool\n");
        Path page = Files.writeString(folder.resolve("page.md"), """
                # Top
                [a](#top) [b](other.md#ready-on-a-pool) [c](https://example.com/gone)
                [d](gone.md) [e](other.md#top) [f](#comment) `[a-z](code)`
                ```sh
                # comment
                ```
                """);
        assertThat(brokenLinks(page)).containsExactly("gone.md", "other.md#top", "#comment");
    }

    private static List<String> brokenLinks(Path page) {
        return links(page).stream().filter(link -> !resolves(page, link)).toList();
    }

    private static List<String> links(Path page) {
        return matches(RELATIVE_LINK, INLINE_CODE.matcher(prose(page)).replaceAll(""));
    }

    private static boolean resolves(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
    }

    /** The anchors that GitHub makes from the page's headings. */
    private static List<String> anchors(Path page) {
        return matches(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) {
        return FENCED_CODE.matcher(Io.get(() -> Files.readString(page))).replaceAll("");
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static boolean isPage(Path file) {
        return file.toString().endsWith(".md");
    }

    /** The checkout's files, without what a build or Git has written. */
    private static List<Path> sources() throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(CHECKOUT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean written = !folder.equals(CHECKOUT) && (folder.endsWith("target") || folder.endsWith(".git"));
                return written ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }
}
