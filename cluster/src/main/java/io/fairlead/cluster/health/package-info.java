/** Says whether an address works, and why not. */
@NullMarked
package io.fairlead.cluster.health;

import org.jspecify.annotations.NullMarked;
