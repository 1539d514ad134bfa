/** Whether a Service's traffic goes through the balancer, and on which ports. */
@NullMarked
package io.fairlead.operator.balancing;

import org.jspecify.annotations.NullMarked;
