/** The interface that a load balancer implements to be driven by the Service controller. */
@NullMarked
package io.fairlead.operator.provider;

import org.jspecify.annotations.NullMarked;
