/** An inbox and an outbox on your own database, for effects that happen once. */
module dev.holdfast.jdbc {
    requires transitive dev.holdfast;
    requires transitive java.sql;
    requires org.slf4j;

    exports dev.holdfast.jdbc;
}
