/** Decides what happens to a Service's NodePorts. No I/O and no clock. */
@NullMarked
package io.fairlead.provider.nodeports;

import org.jspecify.annotations.NullMarked;
