package io.fairlead.operator.request;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.NonHost;

/** Why a Service cannot have what it asks for, and what to do about it. */
public record Refusal(Reason reason, String message) {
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
