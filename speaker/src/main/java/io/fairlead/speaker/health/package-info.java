/** Tries a Service's endpoints from this node, when an EndpointProbe asks. */
@NullMarked
package io.fairlead.speaker.health;

import org.jspecify.annotations.NullMarked;
