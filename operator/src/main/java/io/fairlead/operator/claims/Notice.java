package io.fairlead.operator.claims;

import io.fairlead.api.v1beta1.ClaimMember;

/** An Event about one of a claim's Services, for news that no condition holds. */
public record Notice(ClaimMember about, boolean warning, String reason, String message) {}
