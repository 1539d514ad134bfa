/** Keeps each DHCPLease as its Services want it. */
@NullMarked
package io.fairlead.operator.dhcp;

import org.jspecify.annotations.NullMarked;
