/** What the speaker reads from and writes to the API server. */
@NullMarked
package io.fairlead.speaker.state;

import org.jspecify.annotations.NullMarked;
