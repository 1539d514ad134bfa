/** {@code fairlead init}: a cluster's first pool, proposed or translated from MetalLB's. */
@NullMarked
package io.fairlead.cli.init;

import org.jspecify.annotations.NullMarked;
