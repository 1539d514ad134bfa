package io.fairlead.operator.pools;

import io.fairlead.api.Reason;

/** Why a Service cannot have what it asks for, and what to do about it. */
public record Refusal(Reason reason, String message) {}
