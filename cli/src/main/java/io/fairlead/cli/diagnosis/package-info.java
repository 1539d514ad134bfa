/** Works out a Service's path and what is wrong with it, from facts that were read elsewhere. */
@NullMarked
package io.fairlead.cli.diagnosis;

import org.jspecify.annotations.NullMarked;
