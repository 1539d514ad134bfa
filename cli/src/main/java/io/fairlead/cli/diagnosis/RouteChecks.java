package io.fairlead.cli.diagnosis;

import io.fairlead.api.Reason;
import io.fairlead.cli.diagnosis.Problem.Hop;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges each address's BGP paths, and says that the router's part was not tried. */
final class RouteChecks {
    private RouteChecks() {}

    /** For the routed addresses of a Service whose conditions show no fault. */
    static List<Problem> run(List<Diagnosis.Address> addresses) {
        return addresses.stream()
                .flatMap(address -> Stream.concat(pathsDown(address).stream(), Stream.of(notTried(address))))
                .toList();
    }

    /**
     * The rule of the Announced condition, which may be stale: one path is enough, and a session on its first attempt is no
     * fault, since the router keeps a restarting speaker's routes.
     */
    private static Optional<Problem> pathsDown(Diagnosis.Address address) {
        List<BgpPath> paths = address.paths();
        List<BgpPath> down = paths.stream().filter(path -> !path.isUp()).toList();
        return down.stream().max(Comparator.comparing(BgpPath::state)).map(worst -> {
            String message = "%d of the %d paths to %s %s down. From node %s to BGPPeer %s: %s"
                    .formatted(
                            down.size(),
                            paths.size(),
                            address.address(),
                            down.size() == 1 ? "is" : "are",
                            worst.node(),
                            worst.peer(),
                            worst.why());
            return paths.stream().allMatch(path -> path.state() == BgpPath.State.Down)
                    ? Problem.fault(Hop.Announcement, Reason.NoBgpSession.name(), message)
                    : Problem.warning(Hop.Announcement, "PathsDown", message);
        });
    }

    private static Problem notTried(Diagnosis.Address address) {
        return Problem.note(
                Hop.Announcement,
                "NotTriedThroughRouter",
                "The way to %1$s through the router was not tried, and BGP does not tell the nodes whether their route was accepted. If clients get no answer, suspect the router's import filter: look there for a route to %1$s, and have the filter accept %2$s."
                        .formatted(address.address(), address.pool() == null ? "its pool" : "pool " + address.pool()));
    }
}
