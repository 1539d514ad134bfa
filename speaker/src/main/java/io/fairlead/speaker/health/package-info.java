/** Finds out how this node and its pods are, and tells the cluster. */
@NullMarked
package io.fairlead.speaker.health;

import org.jspecify.annotations.NullMarked;
