/** Who answers for an address, as a state machine: events and the time go in, effects come out. */
@NullMarked
package io.fairlead.speaker.l2;

import org.jspecify.annotations.NullMarked;
