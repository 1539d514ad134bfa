/** What the operator orders of each DHCP lease, and how it words the lease's state. */
@NullMarked
package io.fairlead.operator.dhcp;

import org.jspecify.annotations.NullMarked;
