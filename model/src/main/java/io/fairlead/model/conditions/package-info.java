/** The facts that Fairlead keeps in a Service's conditions, beside the messages. */
@NullMarked
package io.fairlead.model.conditions;

import org.jspecify.annotations.NullMarked;
