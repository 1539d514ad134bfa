/** Decides which nodes announce an address. */
@NullMarked
package io.fairlead.cluster.placement;

import org.jspecify.annotations.NullMarked;
