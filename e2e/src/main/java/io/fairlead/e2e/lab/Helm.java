package io.fairlead.e2e.lab;

import java.util.stream.Stream;

public final class Helm {
    private Helm() {}

    /** The command that prints a chart's objects. With no cluster to ask, Helm 3.14 assumes a Kubernetes that is too old. */
    public static String[] template(String chart, String... flags) {
        return Stream.concat(
                        Stream.of("helm", "template", "fairlead", chart, "--kube-version=1.31.0"), Stream.of(flags))
                .toArray(String[]::new);
    }
}
