/** Who announces an address. */
@NullMarked
package io.fairlead.model.claim;

import org.jspecify.annotations.NullMarked;
