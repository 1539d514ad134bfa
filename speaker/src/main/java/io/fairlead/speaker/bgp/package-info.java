/** Decides what this node tells its routers, and runs its BGP sessions. */
@NullMarked
package io.fairlead.speaker.bgp;

import org.jspecify.annotations.NullMarked;
