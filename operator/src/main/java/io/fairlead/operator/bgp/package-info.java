/** Which node speaks BGP with which router, and what it advertises there. */
@NullMarked
package io.fairlead.operator.bgp;

import org.jspecify.annotations.NullMarked;
