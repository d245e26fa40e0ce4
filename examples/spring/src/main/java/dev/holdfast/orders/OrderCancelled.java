package dev.holdfast.orders;

record OrderCancelled(String id) {}
