/** The balancer in a cluster: from shadow Services and EndpointSlices to the engine. */
@NullMarked
package io.fairlead.balancer;

import org.jspecify.annotations.NullMarked;
