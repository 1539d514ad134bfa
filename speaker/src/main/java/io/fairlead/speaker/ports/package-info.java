/** Finds the ports on which the node itself listens, so that no Service takes them. */
@NullMarked
package io.fairlead.speaker.ports;

import org.jspecify.annotations.NullMarked;
