/** Moves Services into and out of the balancer, by means of their shadow Services. */
@NullMarked
package io.fairlead.operator.shadow;

import org.jspecify.annotations.NullMarked;
