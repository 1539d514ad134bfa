/** Tries a Service's endpoints from this node, when an EndpointProbe asks. */
@NullMarked
package io.fairlead.speaker.probe;

import org.jspecify.annotations.NullMarked;
