/** The proxy on Netty. {@link io.fairlead.proxy.engine.Balancer} is the way in. */
@NullMarked
package io.fairlead.proxy.engine;

import org.jspecify.annotations.NullMarked;
