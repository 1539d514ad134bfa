/** Where each Service's pods run. */
@NullMarked
package io.fairlead.operator.endpoints;

import org.jspecify.annotations.NullMarked;
