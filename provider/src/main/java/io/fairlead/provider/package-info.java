/** The Service controller, which drives any provider. */
@NullMarked
package io.fairlead.provider;

import org.jspecify.annotations.NullMarked;
