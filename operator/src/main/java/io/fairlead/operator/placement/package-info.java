/** Decides which nodes announce an address. */
@NullMarked
package io.fairlead.operator.placement;

import org.jspecify.annotations.NullMarked;
