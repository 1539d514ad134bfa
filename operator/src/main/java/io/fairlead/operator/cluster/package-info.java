/** What the operator knows of the cluster. The caches fill it from watches, and reconcilers read it. */
@NullMarked
package io.fairlead.operator.cluster;

import org.jspecify.annotations.NullMarked;
