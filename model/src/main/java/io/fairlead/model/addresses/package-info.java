/** Addresses and ranges as values. */
@NullMarked
package io.fairlead.model.addresses;

import org.jspecify.annotations.NullMarked;
