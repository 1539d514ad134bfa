/** The measurements behind ./dev bench. */
@NullMarked
package io.fairlead.e2e.bench;

import org.jspecify.annotations.NullMarked;
