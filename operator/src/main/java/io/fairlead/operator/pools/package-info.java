/** Keeps each pool's status and metrics true. */
@NullMarked
package io.fairlead.operator.pools;

import org.jspecify.annotations.NullMarked;
