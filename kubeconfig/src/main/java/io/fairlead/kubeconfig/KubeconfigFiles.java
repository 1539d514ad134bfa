package io.fairlead.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that make up a kubeconfig. The first that has an entry gives all of it. */
record KubeconfigFiles(List<Section> files) {
    static KubeconfigFiles of(Path file) {
        return new KubeconfigFiles(List.of(parse(file, read(file))));
    }

    /** Those of KUBECONFIG, or else the one in the home directory. Missing and empty ones are passed over. */
    static KubeconfigFiles find(Map<String, String> environment) {
        String listed = environment.getOrDefault("KUBECONFIG", "");
        Collection<String> names =
                listed.isEmpty() ? Config.getKubeconfigFilenames() : List.of(listed.split(File.pathSeparator, -1));
        return new KubeconfigFiles(names.stream()
                .filter(name -> new File(name).exists() && !new File(name).isDirectory())
                .map(Path::of)
                .<Section>mapMulti((file, found) -> {
                    byte[] text = read(file);
                    if (text.length > 0) {
                        found.accept(parse(file, text));
                    }
                })
                .toList());
    }

    String currentContext() {
        return files.stream()
                .map(file -> file.text("current-context"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The kind is context, cluster or user. */
    Optional<Section> entry(String kind, String name) {
        String owner = "the kubeconfig's " + kind + " " + Text.quote(name);
        return files.stream()
                .flatMap(file -> file.sections(kind + "s").reversed().stream())
                .filter(entry -> entry.text("name").equals(name))
                .findFirst()
                .map(entry ->
                        new Section(entry.file(), owner, entry.section(kind).fields()));
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException unreadable) {
            throw new UserError("Cannot read the kubeconfig " + Text.quote(file.toString()) + ".");
        }
    }

    private static Section parse(Path file, byte[] text) {
        String owner = "the kubeconfig " + Text.quote(file.toString());
        return new Section(file, owner, Documents.parse(text, owner));
    }
}
