package io.fairlead.speaker.bgp;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.link.RouterFinder;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps a {@link RouterFinder} on the link of each unnumbered peer. One thread at a time may use it. */
final class UnnumberedLinks implements AutoCloseable {
    private static final Duration GREETING = Duration.ofSeconds(4);

    private final Runnable heard;
    private final Map<String, RouterFinder> finders = new HashMap<>();
    private final Map<String, String> failures = new HashMap<>();
    private Set<String> followed = Set.of();
    private long greetAtNanos = System.nanoTime();

    UnnumberedLinks(Runnable heard) {
        this.heard = heard;
    }

    /** Call it often. It takes each link, and whether a session is up there. */
    void follow(Map<String, Boolean> links) {
        if (links.keySet().equals(followed) && System.nanoTime() - greetAtNanos < 0) {
            return;
        }
        followed = links.keySet();
        greetAtNanos = System.nanoTime() + GREETING.toNanos();
        List.copyOf(finders.keySet()).stream()
                .filter(link -> !followed.contains(link))
                .forEach(this::drop);
        failures.clear();
        links.forEach((link, established) -> {
            try {
                RouterFinder finder = finders.get(link);
                if (finder == null || !finder.greet(!established)) {
                    drop(link);
                    finder = new RouterFinder(link, heard);
                    finders.put(link, finder);
                    finder.greet(true);
                }
            } catch (IOException failure) {
                failures.put(link, Text.cause(failure));
            }
        });
    }

    private void drop(String link) {
        Optional.ofNullable(finders.remove(link)).ifPresent(RouterFinder::close);
    }

    Optional<Ip> routerOn(String link) {
        return Optional.ofNullable(finders.get(link)).flatMap(RouterFinder::router);
    }

    String whyNoRouterOn(String link) {
        String failure = failures.get(link);
        return failure != null
                ? "Cannot listen for a router on %s: %s.".formatted(Text.quote(link), failure)
                : "No router advertisement has come in on %s. Set up the router's end of that link for unnumbered BGP, which sends them."
                        .formatted(Text.quote(link));
    }

    @Override
    public void close() {
        finders.values().forEach(RouterFinder::close);
    }
}
