/** The limits of the proxy, and what it reports. */
@NullMarked
package io.fairlead.proxy.model;

import org.jspecify.annotations.NullMarked;
