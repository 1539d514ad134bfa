/** A balanced Service, as the proxy is told to serve it. */
@NullMarked
package io.fairlead.model.balancing;

import org.jspecify.annotations.NullMarked;
