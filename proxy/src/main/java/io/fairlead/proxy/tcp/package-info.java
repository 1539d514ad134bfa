/** Balances connections, and joins two byte streams. */
@NullMarked
package io.fairlead.proxy.tcp;

import org.jspecify.annotations.NullMarked;
