package io.fairlead.speaker.state;

import static java.util.stream.Collectors.toSet;

import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Mac;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** What the speaker has seen for itself, and must still know after a restart in order to tell a failure from an absence. */
public final class Witnessed implements AutoCloseable {
    /**
     * As it is saved.
     *
     * @param partners the MACs of those that have answered on this node's links
     */
    public record Seen(Set<String> partners, boolean serviceProxy) {}

    private final JsonFile<Seen> file;
    private final WorkQueue<String> unsaved =
            new WorkQueue<>("save what the speaker has seen", Duration.ofSeconds(1), _ -> save());
    private volatile Seen seen;

    public Witnessed(Path folder) {
        file = new JsonFile<>(folder.resolve("seen.json"), Seen.class);
        seen = file.read(saved -> of(macs(saved), saved.serviceProxy)).orElse(new Seen(Set.of(), false));
        unsaved.start();
    }

    private static Seen of(Set<Mac> partners, boolean serviceProxy) {
        return new Seen(partners.stream().map(Mac::toString).collect(toSet()), serviceProxy);
    }

    private static Set<Mac> macs(Seen saved) {
        return saved.partners.stream().map(Mac::parse).collect(toSet());
    }

    public Set<Mac> partners() {
        return macs(seen);
    }

    public boolean serviceProxy() {
        return seen.serviceProxy;
    }

    /** Does not block. */
    public void note(Set<Mac> partners, boolean serviceProxy) {
        Seen now = of(partners, serviceProxy);
        if (!now.equals(seen)) {
            seen = now;
            unsaved.add("");
        }
    }

    private void save() {
        file.write(seen);
    }

    @Override
    public void close() {
        unsaved.close();
    }
}
