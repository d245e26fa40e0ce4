module app {
    requires dev.holdfast;

    opens app to
            com.fasterxml.jackson.databind;
}
