/** The operator process, and the provider that joins its view of the cluster to its reconcilers. */
@NullMarked
package io.fairlead.operator;

import org.jspecify.annotations.NullMarked;
