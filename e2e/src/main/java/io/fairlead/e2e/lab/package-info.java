/** A real cluster and its LAN, made of network namespaces. */
@NullMarked
package io.fairlead.e2e.lab;

import org.jspecify.annotations.NullMarked;
