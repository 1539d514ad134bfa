package io.fairlead.operator.request;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;

/** Why a Service cannot have what it asks for, and what to do about it. */
public record Refusal(Reason reason, String message) {
    /** The way to what someone wants who puts a node's address into a range, or asks for it. */
    public static final String USE_NODE_ADDRESSES =
            "To serve on the nodes' own addresses, use a pool with nodeAddresses: {}, which \"fairlead init --node-addresses\" proposes.";

    public static Refusal ofANode(Ip address, String node) {
        return new Refusal(
                Reason.AddressInUse,
                "%s is node %s's own address. Ask for another address, or for none. %s"
                        .formatted(address, node, USE_NODE_ADDRESSES));
    }

    public static Refusal unusable(NonHost nonHost) {
        return nonHost.certain()
                ? new Refusal(
                        Reason.InvalidAddress,
                        "%s, so a Service cannot be reached there. Ask for another address with the annotation %s."
                                .formatted(nonHost.describe(), Names.ADDRESSES))
                : new Refusal(
                        Reason.AwaitingSpeaker,
                        nonHost.describe() + ". If this lasts, check the pods of the fairlead-speaker DaemonSet.");
    }
}
