/** Holdfast in a Spring Boot application. The packages below this one are internal. */
@NullMarked
package dev.holdfast.spring;

import org.jspecify.annotations.NullMarked;
