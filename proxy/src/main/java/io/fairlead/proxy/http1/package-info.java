/** Balances HTTP/1 requests. */
@NullMarked
package io.fairlead.proxy.http1;

import org.jspecify.annotations.NullMarked;
