/** Runs this node's BGP sessions. */
@NullMarked
package io.fairlead.speaker.bgp;

import org.jspecify.annotations.NullMarked;
