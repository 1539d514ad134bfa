/** Keeps each pool's status and metrics true. */
@NullMarked
package io.fairlead.operator.pool;

import org.jspecify.annotations.NullMarked;
