/** Text for people: quoting what users typed, and the errors that they are shown. */
@NullMarked
package io.fairlead.model.text;

import org.jspecify.annotations.NullMarked;
