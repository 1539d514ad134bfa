/** Merges each Node, its Speaker and its Lease into the facts that placement reads. */
@NullMarked
package io.fairlead.operator.nodes;

import org.jspecify.annotations.NullMarked;
