/** Addresses and ranges as values. */
@NullMarked
package io.fairlead.api.net;

import org.jspecify.annotations.NullMarked;
