/** Decides which Service has which address. */
@NullMarked
package io.fairlead.operator.allocation;

import org.jspecify.annotations.NullMarked;
