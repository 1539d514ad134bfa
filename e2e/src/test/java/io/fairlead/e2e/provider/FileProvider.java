package io.fairlead.e2e.provider;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.LoadBalancerStatusBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A provider whose outside resource is a file for each Service. It fails while its folder has a file named broken. */
public final class FileProvider implements LoadBalancerProvider {
    public static final String CLASS = "example.com/files";
    public static final String LAB_FOLDER = "/run/lab/balancers";

    private final Path folder;

    public FileProvider() {
        this(Path.of(LAB_FOLDER));
    }

    FileProvider(Path folder) {
        this.folder = folder;
    }

    @Override
    public String loadBalancerClass() {
        return CLASS;
    }

    @Override
    public Optional<LoadBalancerStatus> get(Service service) {
        return Files.exists(file(service))
                ? Optional.of(new LoadBalancerStatusBuilder()
                        .addNewIngress()
                        .withHostname(name(service) + ".example.com")
                        .endIngress()
                        .build())
                : Optional.empty();
    }

    @Override
    public Outcome ensure(Service service, List<Node> nodes) {
        update(service, nodes);
        return Outcome.serving(get(service).orElseThrow(), "Written to a file.");
    }

    @Override
    public boolean update(Service service, List<Node> nodes) {
        try {
            Files.writeString(
                    file(service),
                    nodes.stream().map(node -> node.getMetadata().getName()).collect(joining(" ")));
            return true;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void ensureDeleted(Service service) {
        try {
            Files.deleteIfExists(file(service));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Path file(Service service) {
        if (Files.exists(folder.resolve("broken"))) {
            throw new IllegalStateException("the file service is down");
        }
        return folder.resolve(name(service));
    }

    @Override
    public boolean needsNodePorts(Service service) {
        return true;
    }

    @Override
    public boolean holdsOutsideResources() {
        return true;
    }
}
