/** What the commands that people type have in common. */
@NullMarked
package io.fairlead.cli;

import org.jspecify.annotations.NullMarked;
