/** The way in: {@link io.fairlead.proxy.Balancer} opens the ports, and gives each client to its protocol. */
@NullMarked
package io.fairlead.proxy;

import org.jspecify.annotations.NullMarked;
