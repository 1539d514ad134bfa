/** Who gets which pod and who must wait or go, with the limits and the reports, free of I/O and clocks. */
@NullMarked
package io.fairlead.proxy.schedule;

import org.jspecify.annotations.NullMarked;
