/** What is known of the DHCP leases, what Services want of them, and the words for both. */
@NullMarked
package io.fairlead.operator.dhcp.facts;

import org.jspecify.annotations.NullMarked;
