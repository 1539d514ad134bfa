/** Decides what happens to a Service's NodePorts, and carries that out. */
@NullMarked
package io.fairlead.provider.nodeports;

import org.jspecify.annotations.NullMarked;
