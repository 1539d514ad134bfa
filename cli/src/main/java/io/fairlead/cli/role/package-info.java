/** The commands that run inside the cluster, and what they share. */
@NullMarked
package io.fairlead.cli.role;

import org.jspecify.annotations.NullMarked;
