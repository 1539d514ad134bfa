/** fairlead explain: reads the cluster, and prints the diagnosis. */
@NullMarked
package io.fairlead.cli.explain;

import org.jspecify.annotations.NullMarked;
