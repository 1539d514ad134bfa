/** The commands that send addresses to other nodes. */
@NullMarked
package io.fairlead.cli.steer;

import org.jspecify.annotations.NullMarked;
