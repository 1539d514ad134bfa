/** What all protocols share: sockets, clients, back-pressure, and the way to a pod. */
@NullMarked
package io.fairlead.proxy.core;

import org.jspecify.annotations.NullMarked;
