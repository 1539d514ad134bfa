/** The Service controller, which drives any provider. */
@NullMarked
package io.fairlead.operator.service;

import org.jspecify.annotations.NullMarked;
