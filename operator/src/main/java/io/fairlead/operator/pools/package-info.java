/** The pools, the sources of their addresses, and each pool's status. */
@NullMarked
package io.fairlead.operator.pools;

import org.jspecify.annotations.NullMarked;
