/** Generators of the manual's pages. */
@NullMarked
package io.fairlead.e2e.docs;

import org.jspecify.annotations.NullMarked;
