/** Hands clients to the one balancer that counts for a Service with a concurrency limit. */
@NullMarked
package io.fairlead.proxy.relay;

import org.jspecify.annotations.NullMarked;
