/** The public names of annotations, conditions and reasons. Provider authors know them in this package. */
@NullMarked
package io.fairlead.api;

import org.jspecify.annotations.NullMarked;
