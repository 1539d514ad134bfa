/** Seeded faults in the lab, several at a time, watched from the client. */
@NullMarked
package io.fairlead.e2e.chaos;

import org.jspecify.annotations.NullMarked;
