package io.fairlead.api.v1beta1;

/** Stands for a spec or status that a kind does not have. With Void, the generator would leave it undescribed. */
public record Unused() {}
