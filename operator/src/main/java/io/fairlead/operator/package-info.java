/** Starts the operator: leader election, the providers and the Service controller. */
@NullMarked
package io.fairlead.operator;

import org.jspecify.annotations.NullMarked;
