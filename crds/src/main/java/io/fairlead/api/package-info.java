/** The public names of annotations, conditions and reasons. */
@NullMarked
package io.fairlead.api;

import org.jspecify.annotations.NullMarked;
