/** Who gets which pod, and who must wait or go. No I/O and no clock. */
@NullMarked
package io.fairlead.proxy.schedule;

import org.jspecify.annotations.NullMarked;
