/** Shell completion. */
@NullMarked
package io.fairlead.cli.completion;

import org.jspecify.annotations.NullMarked;
