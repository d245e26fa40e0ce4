package dev.holdfast.orders;

record Order(String id, String item) {}
