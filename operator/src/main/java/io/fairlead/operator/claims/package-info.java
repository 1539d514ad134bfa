/** Which addresses are taken and by whom, and the reads and writes of claims. */
@NullMarked
package io.fairlead.operator.claims;

import org.jspecify.annotations.NullMarked;
