package dev.holdfast.testsupport;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** One client's connection to the proxy, together with the proxy's connection to Redis for it. */
final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private final Duration replyDelay;

    /** Redis answers in order, so the head of this queue is what to do with the next reply. */
    private final Queue<Consumer<Frame>> replyHandlers = new ConcurrentLinkedQueue<>();

    private volatile boolean severed;
    private volatile boolean keepServerSide;

    Link(Socket client, Duration replyDelay) {
        this.client = client;
        this.replyDelay = replyDelay;
    }

    void connect(SocketAddress address) throws IOException {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        server.connect(address);
    }

    /** Passes on each request until the client's side closes. */
    void readRequests(Consumer<Frame> receiver) {
        try {
            readFrames(client, receiver);
        } finally {
            cut();
        }
    }

    /** Passes on each reply until the server's side closes. */
    void readReplies() {
        try (DelayLine line = new DelayLine(replyDelay)) {
            readFrames(server, frame -> line.execute(() -> passOn(frame)));
        } finally {
            // A silent connection does not carry the news that the server has gone either.
            closeQuietly(severed ? server : client);
        }
    }

    void sendToServer(Frame request, Consumer<Frame> replyHandler) {
        replyHandlers.add(replyHandler);
        write(request, server);
    }

    void sendToClient(Frame reply) {
        if (!severed) {
            write(reply, client);
        }
    }

    /** Stops all traffic to and from the client, for good. */
    void sever(Aftermath aftermath) {
        severed = true;
        if (aftermath == Aftermath.CUT) {
            cut();
        }
    }

    boolean isSevered() {
        return severed;
    }

    boolean isOpenToClient() {
        return !client.isClosed();
    }

    boolean isClosed() {
        return client.isClosed() && server.isClosed();
    }

    /** Makes the server's side last until {@link #close()}, whatever becomes of the client's. */
    void keepServerSideOpen() {
        keepServerSide = true;
    }

    void close() {
        closeQuietly(client);
        closeQuietly(server);
    }

    private void passOn(Frame reply) {
        Consumer<Frame> handler = reply.isPush() ? null : replyHandlers.poll();
        if (handler == null) {
            sendToClient(reply);
        } else {
            handler.accept(reply);
        }
    }

    private void cut() {
        closeQuietly(client);
        if (!keepServerSide) {
            closeQuietly(server);
        }
    }

    private static void readFrames(Socket socket, Consumer<Frame> receiver) {
        try {
            InputStream in = new BufferedInputStream(socket.getInputStream());
            while (true) {
                receiver.accept(Frame.read(in));
            }
        } catch (IOException closed) {
            // This is how every connection ends.
        }
    }

    private static void write(Frame frame, Socket socket) {
        try {
            frame.writeTo(socket.getOutputStream());
        } catch (IOException closed) {
            // Closing wakes the socket's reader, which takes the link down.
            closeQuietly(socket);
        }
    }

    private static void closeQuietly(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // The socket is unusable either way, which is all that was wanted.
        }
    }
}
