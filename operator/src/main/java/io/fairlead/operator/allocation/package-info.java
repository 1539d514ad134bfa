/** Decides which Service has which address. No I/O and no clock. */
@NullMarked
package io.fairlead.operator.allocation;

import org.jspecify.annotations.NullMarked;
