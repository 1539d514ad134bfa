/** Reads the state files that earlier releases left. */
@NullMarked
package io.fairlead.speaker.migration;

import org.jspecify.annotations.NullMarked;
