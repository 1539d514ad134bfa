/** Frames as bytes, packet capture, and the node's interfaces. */
@NullMarked
package io.fairlead.speaker.link;

import org.jspecify.annotations.NullMarked;
