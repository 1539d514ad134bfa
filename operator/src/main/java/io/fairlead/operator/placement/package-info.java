/** Decides which nodes announce an address. No I/O and no clock. */
@NullMarked
package io.fairlead.operator.placement;

import org.jspecify.annotations.NullMarked;
