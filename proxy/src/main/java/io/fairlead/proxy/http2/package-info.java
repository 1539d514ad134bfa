/** Balances HTTP/2 streams. */
@NullMarked
package io.fairlead.proxy.http2;

import org.jspecify.annotations.NullMarked;
