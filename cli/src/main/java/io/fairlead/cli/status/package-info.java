/** The status command: the whole cluster on one screen. */
@NullMarked
package io.fairlead.cli.status;

import org.jspecify.annotations.NullMarked;
