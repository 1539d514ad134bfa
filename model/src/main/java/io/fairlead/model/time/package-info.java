/** How long the roles wait for each other. */
@NullMarked
package io.fairlead.model.time;

import org.jspecify.annotations.NullMarked;
