/** Reads what earlier releases stored in another form, so that no other code knows that form. */
@NullMarked
package io.fairlead.cluster.migration;

import org.jspecify.annotations.NullMarked;
