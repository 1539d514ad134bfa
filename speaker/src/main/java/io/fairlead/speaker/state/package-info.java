/** The speaker's one state: where it comes from, what follows from it, and how it is saved. */
@NullMarked
package io.fairlead.speaker.state;

import org.jspecify.annotations.NullMarked;
