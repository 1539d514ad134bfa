/** Balances flows of datagrams. */
@NullMarked
package io.fairlead.proxy.udp;

import org.jspecify.annotations.NullMarked;
