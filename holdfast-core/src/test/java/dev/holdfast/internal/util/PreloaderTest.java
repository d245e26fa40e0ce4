package dev.holdfast.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PreloaderTest {
    @Test
    void everyClassOfOursThatItNamesExists() {
        assertThat(Preloader.CLASSES)
                .filteredOn(name -> name.startsWith("dev.holdfast."))
                .allSatisfy(Class::forName);
    }
}
