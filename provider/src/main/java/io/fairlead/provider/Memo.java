package io.fairlead.provider;

import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the controller remembers of one Service between reconciliations. Losing it costs a repeated Event at most. */
final class Memo {
    final String uid;

    @Nullable
    List<Node> nodes;

    boolean saidEnsuring;
    Instant renewFaultsAt = Instant.MIN;

    Memo(String uid) {
        this.uid = uid;
    }
}
