/** Mistakes in a resource that its schema cannot refuse. */
@NullMarked
package io.fairlead.api.checks;

import org.jspecify.annotations.NullMarked;
