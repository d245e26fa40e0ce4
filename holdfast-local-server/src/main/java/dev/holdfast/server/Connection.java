package dev.holdfast.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.SocketFactory;

/** Just enough of a client to administer a server. A reply is flattened into the values that it holds. */
final class Connection implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream replies;

    Connection(int port, ServerSettings settings, Duration timeout) {
        SocketFactory sockets =
                settings.certificate().map(LocalCertificate::sockets).orElseGet(SocketFactory::getDefault);
        try {
            socket = sockets.createSocket(LocalServer.HOST, port);
            socket.setSoTimeout(Math.toIntExact(timeout.toMillis()));
            socket.setTcpNoDelay(true);
            replies = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw new LocalServerException("Cannot connect to the server on port " + port + ": " + e, e);
        }
        try {
            settings.password().ifPresent(password -> call("AUTH", password));
        } catch (LocalServerException e) {
            close();
            throw e;
        }
    }

    static List<byte[]> encode(String... words) {
        return Stream.of(words).map(word -> word.getBytes(UTF_8)).toList();
    }

    List<String> call(String... command) {
        return call(encode(command)).stream()
                .map(value -> new String(value, UTF_8))
                .toList();
    }

    List<byte[]> call(List<byte[]> command) {
        try {
            send(command);
            List<byte[]> values = new ArrayList<>();
            readInto(values);
            return values;
        } catch (IOException e) {
            String name = new String(command.get(0), UTF_8);
            throw new LocalServerException(name + " failed on port " + socket.getPort() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Every reply has been read, so nothing is lost.
        }
    }

    private void send(List<byte[]> command) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.writeBytes(("*" + command.size() + "\r\n").getBytes(US_ASCII));
        for (byte[] word : command) {
            request.writeBytes(("$" + word.length + "\r\n").getBytes(US_ASCII));
            request.writeBytes(word);
            request.writeBytes("\r\n".getBytes(US_ASCII));
        }
        request.writeTo(socket.getOutputStream());
    }

    private void readInto(List<byte[]> values) throws IOException {
        byte type = replies.readByte();
        String header = readLine();
        switch (type) {
            case '-' -> throw new IOException(header);
            case '*' -> {
                for (int left = Integer.parseInt(header); left > 0; left--) {
                    readInto(values);
                }
            }
            case '$' -> values.add(readBulk(Integer.parseInt(header)));
            default -> values.add(header.getBytes(UTF_8));
        }
    }

    /** A nil comes back empty, so that the names and values of a map stay paired. */
    private byte[] readBulk(int length) throws IOException {
        if (length < 0) {
            return new byte[0];
        }
        byte[] value = new byte[length];
        replies.readFully(value);
        readLine();
        return value;
    }

    private String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (byte next = replies.readByte(); next != '\n'; next = replies.readByte()) {
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }
}
