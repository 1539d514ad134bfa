/** Turns an EndpointProbe's Service into the endpoints that speakers may try. */
@NullMarked
package io.fairlead.operator.probe;

import org.jspecify.annotations.NullMarked;
