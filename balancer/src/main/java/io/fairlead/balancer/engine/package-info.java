/** The proxy on Netty. {@link io.fairlead.balancer.engine.Balancer} is the way in. */
@NullMarked
package io.fairlead.balancer.engine;

import org.jspecify.annotations.NullMarked;
