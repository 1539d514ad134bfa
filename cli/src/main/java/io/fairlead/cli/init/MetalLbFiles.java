package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.cli.YamlDocuments;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates the files and directories that a user names. As with kubectl, a directory means the manifests right in it. */
final class MetalLbFiles {
    static final int MAX_FILE_BYTES = 3 << 20;

    private static final Pattern MANIFEST = Pattern.compile("(?i)[^.].*\\.(ya?ml|json)");
    private static final Pattern KUSTOMIZATION = Pattern.compile("kustomization\\.ya?ml|Kustomization");

    private final List<JsonNode> objects = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    private MetalLbFiles() {}

    static Draft translate(List<String> places) {
        MetalLbFiles files = new MetalLbFiles();
        for (String place : places) {
            if (!place.equals("-") && Files.isDirectory(Path.of(place))) {
                files.readDirectory(place);
            } else {
                files.readFile(place);
            }
        }
        return MetalLbTranslation.of(files.objects).with(files.notes, files.faults);
    }

    private void readDirectory(String directory) {
        try (Stream<Path> entries = Files.list(Path.of(directory))) {
            entries.sorted().forEach(this::readEntry);
        } catch (IOException unreadable) {
            throw cannotRead(directory, unreadable);
        }
    }

    private void readEntry(Path entry) {
        String name = String.valueOf(entry.getFileName());
        String title = Text.quote(entry.toString());
        if (Files.isDirectory(entry)) {
            if (!name.startsWith(".")) {
                notes.add("The directory " + title + " was not read. Name it too if it has resources of MetalLB's.");
            }
        } else if (KUSTOMIZATION.matcher(name).matches()) {
            notes.add(title + " was not run. If it chooses, patches or generates resources, translate its output:"
                    + " kubectl kustomize DIRECTORY | fairlead init --from-metallb -");
        } else if (MANIFEST.matcher(name).matches()) {
            try {
                readFile(entry.toString());
            } catch (UserError broken) {
                faults.add(String.valueOf(broken.getMessage()));
            }
        }
    }

    private void readFile(String file) {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            objects.addAll(parse(file, in.readNBytes(MAX_FILE_BYTES + 1)));
        } catch (NoSuchFileException absent) {
            throw new UserError("There is no file " + Text.quote(file) + ".");
        } catch (IOException unreadable) {
            throw cannotRead(file, unreadable);
        }
    }

    static List<JsonNode> parse(String file, byte[] content) {
        if (content.length > MAX_FILE_BYTES) {
            throw new UserError(Text.quote(file) + " is larger than 3 MiB. Give only MetalLB's own resources.");
        }
        return YamlDocuments.parseAsText(Text.quote(file), content);
    }

    private static UserError cannotRead(String place, IOException failure) {
        return new UserError("Cannot read " + Text.quote(place) + ": " + Text.cause(failure));
    }
}
