/** Starts the speaker and joins its protocol to the wire and to the cluster. */
@NullMarked
package io.fairlead.speaker;

import org.jspecify.annotations.NullMarked;
