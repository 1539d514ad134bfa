package io.fairlead.cli.completion;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.cli.ClusterOptions;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.UsageError;
import io.fairlead.model.text.UserError;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Answers {@code fairlead __complete WORDS}, in the form that kubectl expects of its plugins. */
public final class Completions {
    public static final String COMMAND = "__complete";

    private static final String OR_FILES = ":0";
    private static final String NO_FILES = ":4";

    private Completions() {}

    /** The last word is the one being typed. The last line tells kubectl whether to offer files. */
    public static List<String> lines(CommandSpec root, List<String> words) {
        String typed = words.isEmpty() ? "" : words.getLast();
        List<String> before = words.subList(0, Math.max(0, words.size() - 1));
        CommandSpec command = before.stream()
                .map(root.subcommands()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(CommandLine::getCommandSpec)
                .orElse(root);
        OptionSpec option = before.isEmpty() ? null : command.optionsMap().get(before.getLast());
        boolean isValue = option != null && option.arity().max() > 0;
        Stream<String> candidates = option != null && isValue
                ? values(option, before)
                : typed.startsWith("-") ? command.optionsMap().keySet().stream() : arguments(command, typed, before);
        return Stream.concat(
                        candidates.filter(each -> each.startsWith(typed)).sorted(),
                        Stream.of(option != null && option.paramLabel().equals("FILE") ? OR_FILES : NO_FILES))
                .toList();
    }

    private static Stream<String> values(OptionSpec option, List<String> before) {
        return option.longestName().equals("--namespace")
                ? fromCluster(
                        before.subList(0, before.size() - 1),
                        (client, _) -> client.namespaces().list().getItems())
                : constants(option.type());
    }

    private static Stream<String> constants(Class<?> type) {
        return type.isEnum() ? Stream.of(type.getEnumConstants()).map(Object::toString) : Stream.empty();
    }

    private static Stream<String> arguments(CommandSpec command, String typed, List<String> before) {
        if (command.positionalParameters().isEmpty()) {
            return command.subcommands().keySet().stream();
        }
        var first = command.positionalParameters().getFirst();
        if (!first.paramLabel().contains("SERVICE")) {
            return constants(first.type());
        }
        String kind = typed.substring(0, typed.indexOf('/') + 1);
        return fromCluster(
                        before,
                        (client, namespace) ->
                                client.services().inNamespace(namespace).list().getItems())
                .map(name -> kind + name);
    }

    private static Stream<String> fromCluster(
            List<String> before, BiFunction<KubernetesClient, String, List<? extends HasMetadata>> list) {
        ClusterOptions cluster = new ClusterOptions();
        try {
            // bash gives --flag=value as three words.
            new CommandLine(cluster)
                    .setUnmatchedArgumentsAllowed(true)
                    .parseArgs(before.stream().filter(word -> !word.equals("=")).toArray(String[]::new));
            Config config = cluster.config();
            config.setRequestTimeout(3_000);
            config.setRequestRetryBackoffLimit(0);
            try (KubernetesClient client = Clusters.connect(config)) {
                return list.apply(client, cluster.namespace()).stream()
                        .map(each -> each.getMetadata().getName());
            }
        } catch (UserError | UsageError | ParameterException | KubernetesClientException nothingToOffer) {
            return Stream.empty();
        }
    }
}
