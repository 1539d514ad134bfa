package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.util.List;
import java.util.Optional;

/** What a speaker knows of its own node just now. */
final class OwnNode {
    List<Link> links = List.of();

    /** Whether its service proxy has failed, or has yet to write its first rules. */
    boolean unfit;

    Beat.Intent intent = Beat.Intent.STAYING;

    boolean isShuttingDown() {
        return intent == Beat.Intent.SHUTTING_DOWN;
    }

    /** An address of the target's family, from any link. */
    Optional<Ip> sourceFor(Ip target) {
        return links.stream().flatMap(link -> link.sourceFor(target).stream()).findFirst();
    }
}
