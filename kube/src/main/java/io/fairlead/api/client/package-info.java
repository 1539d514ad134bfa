/** Events. Provider authors know the recorder in this package. */
@NullMarked
package io.fairlead.api.client;

import org.jspecify.annotations.NullMarked;
