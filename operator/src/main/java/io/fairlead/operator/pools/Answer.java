package io.fairlead.operator.pools;

import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.request.Refusal;

/** What comes of a search for an address. */
public sealed interface Answer {
    /** A pool will serve the Service. */
    sealed interface Offer extends Answer {
        Pool pool();
    }

    record Found(Ip address, Pool pool) implements Offer {}

    /** The Service has its ports on the pool's nodes, in all of its families. */
    record OnNodes(Pool pool, NodeList list) implements Offer {}

    /** The pool's source has yet to come by the address. */
    record Pending(Pool pool, Refusal meanwhile) implements Offer {}

    record Refused(Refusal refusal) implements Answer {}
}
