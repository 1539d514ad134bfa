/** fairlead tunnel: a LoadBalancerProvider whose load balancer is this machine. */
@NullMarked
package io.fairlead.cli.tunnel;

import org.jspecify.annotations.NullMarked;
