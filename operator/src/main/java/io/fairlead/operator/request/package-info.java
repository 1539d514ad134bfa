/** What a Service asks for, and the refusal that it may get. */
@NullMarked
package io.fairlead.operator.request;

import org.jspecify.annotations.NullMarked;
