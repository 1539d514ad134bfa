/** The main class, and the launcher of each role. */
@NullMarked
package io.fairlead.dist;

import org.jspecify.annotations.NullMarked;
