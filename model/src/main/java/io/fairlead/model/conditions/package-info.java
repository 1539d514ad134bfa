/** Says which conditions of a Service are faults. */
@NullMarked
package io.fairlead.model.conditions;

import org.jspecify.annotations.NullMarked;
